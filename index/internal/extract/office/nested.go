package office

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// Sizes of pictures, in square inches.
const (
	// From scanArea, a picture may be a scanned page or a whole slide. It is read even with text beside it.
	scanArea = 36
	// Below logoArea, a picture is read only if there is not even a heading beside it.
	logoArea = 6
)

func (b block) isLogo() bool { return b.area > 0 && b.area < logoArea }

// An unread is one Problem, and the places that have it.
type unread struct {
	problem content.Problem
	places  []string
}

func (f *file) report(place string, p content.Problem) {
	i := slices.IndexFunc(f.unread, func(u unread) bool { return u.problem == p })
	if i < 0 {
		f.unread = append(f.unread, unread{p, []string{place}})
	} else if u := &f.unread[i]; u.places[len(u.places)-1] != place {
		u.places = append(u.places, place)
	}
}

func (f *file) problems() (problems []content.Problem) {
	const named = 5
	for _, u := range f.unread {
		where := strings.Join(u.places[:min(len(u.places), named)], ", ")
		if more := len(u.places) - named; more > 0 {
			where += fmt.Sprintf(" and %d more", more)
		}
		u.problem.Cause = where + ": " + u.problem.Cause
		problems = append(problems, u.problem)
	}
	return problems
}

// writeNested writes the text of the nth picture or embedded file at a mark.
// A picture without words is a problem only if there is nothing else to read.
func (f *file) writeNested(b block, at content.Mark, n int, alone bool) {
	what := "picture"
	if b.kind == embedded {
		what = "embedded file"
	}
	place := what + " on " + at.Place
	if at.Place == "" {
		place = fmt.Sprintf("%s %d", what, n)
		if b.kind == picture {
			f.mark(content.Mark{Place: place})
		}
	}
	r := f.readNested(b.part)
	for _, p := range r.Problems {
		if p.Reason != content.NoText || alone {
			f.report(place, p)
		}
	}
	for _, d := range r.Documents {
		f.out.Include(d)
	}
}

// readNested reads a part as a file of its own, once however often it is shown.
func (f *file) readNested(name string) content.Result {
	r, ok := f.nested[name]
	if ok || !f.step() {
		return r
	}
	if name == "" {
		r = (&content.Problem{Reason: content.Unreadable, Cause: "it is only a link to another file", Remedy: "add that file too"}).Result()
	} else if extension := strings.ToLower(path.Ext(name)); extension == ".bin" || extension == "" {
		r = (&content.Problem{Reason: content.Unsupported, Cause: "it is an object of another program", Remedy: "open the object, save it as a file, and add that"}).Result()
	} else if data, problem := f.archive.Read(name); problem != nil {
		r = problem.Result()
	} else {
		r = f.src.Nested(f.ctx, path.Base(name), data)
	}
	f.ocrPages += r.OCRPages
	f.nested[name] = r
	return r
}
