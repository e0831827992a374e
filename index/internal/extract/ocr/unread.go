package ocr

import (
	"context"
	"fmt"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// NoWords returns the Problem of a picture in which nothing could be read.
func NoWords() *content.Problem {
	return &content.Problem{Reason: content.NoText, Cause: "OCR found no words in the picture", Remedy: "if there are some, scan it again at 300 dpi, or name their language, as in --ocr-lang deu+eng"}
}

// Interrupted returns the Problem of work whose context has ended.
func Interrupted(ctx context.Context) *content.Problem {
	return &content.Problem{Reason: content.Stopped, Cause: fmt.Sprintf("reading it was stopped (%v)", ctx.Err()), Remedy: "add it again"}
}

// Unread gathers the pages that have the same problem. The zero value is ready.
type Unread struct {
	problems []content.Problem
	pages    map[content.Problem][]int
}

// Add notes the problem of a page, if it has one. Pages are added in order.
func (u *Unread) Add(page int, problem *content.Problem) {
	if problem == nil {
		return
	}
	if u.pages == nil {
		u.pages = map[content.Problem][]int{}
	}
	if u.pages[*problem] == nil {
		u.problems = append(u.problems, *problem)
	}
	u.pages[*problem] = append(u.pages[*problem], page)
}

// Problems returns each problem once, with its pages named in its cause.
func (u *Unread) Problems() (problems []content.Problem) {
	for _, p := range u.problems {
		p.Cause = pageList(u.pages[p]) + " not read: " + p.Cause
		problems = append(problems, p)
	}
	return problems
}

// pageList returns such as "page 2 was" or "pages 2 to 4, 7 were".
func pageList(pages []int) string {
	if len(pages) == 1 {
		return fmt.Sprintf("page %d was", pages[0])
	}
	const mostRanges = 20
	var ranges []string
	for len(pages) > 0 {
		if len(ranges) == mostRanges {
			return fmt.Sprintf("pages %s and %d more were", strings.Join(ranges, ", "), len(pages))
		}
		n := 1
		for n < len(pages) && pages[n] == pages[0]+n {
			n++
		}
		if ranges = append(ranges, fmt.Sprint(pages[0])); n > 1 {
			ranges[len(ranges)-1] += fmt.Sprint(" to ", pages[n-1])
		}
		pages = pages[n:]
	}
	return "pages " + strings.Join(ranges, ", ") + " were"
}
