package web

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// ReadEPUB reads a book in the order of its spine. A place is a chapter, as the
// table of contents names it.
func ReadEPUB(_ context.Context, src content.Source) content.Result {
	a, problem := content.OpenArchive("EPUB", src.Data)
	if problem != nil {
		return problem.Result()
	}
	bk, problem := openBook(a)
	if problem != nil {
		return problem.Result()
	}
	chapters := bk.chapters()
	if locked := lockedParts(a); slices.ContainsFunc(chapters, func(c item) bool { return locked[c.Href] }) {
		return content.Result{Problems: []content.Problem{{Reason: content.Locked, Cause: "it is locked with DRM", Remedy: "add a copy that has no DRM"}}}
	}
	var b content.Builder
	var r content.Result
	toc := contents(a, bk)
	for i, chapter := range chapters {
		root, used, problem := parsePart(a, chapter, src.Encoding)
		if r.Encoding = cmp.Or(used, r.Encoding); problem == nil {
			if len(toc) == 0 {
				markByHeading(&b, root)
			}
			problem = write(&b, root, toc[chapter.Href])
		}
		if b.Len() > content.MaxText {
			return tooMuchText().Result()
		}
		if problem != nil {
			problem.Cause = "chapter " + path.Base(chapter.Href) + ": " + problem.Cause
			r.Problems = append(r.Problems, *problem)
		}
		src.Step(i+1, len(chapters))
	}
	d := b.Document(cmp.Or(bk.Titles...))
	for _, name := range bk.Creators {
		addAuthor(&d, name)
	}
	for _, date := range bk.Dates {
		setDate(&d, date)
	}
	if len(d.Sections) > 0 || len(r.Problems) == 0 {
		r.Documents = []content.Document{d}
	}
	return r
}
