package gather

import (
	"context"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
)

const (
	reach = 10 // passages on each side that a hit may take in
	// These count tokens, roughly.
	enoughToRead = 360  // what the best passage grows to, where lists are read whole
	widening     = 1100 // what all of a shortlist may grow by
)

var (
	leadsOn   = regexp.MustCompile(`[:：,，;；]$`)
	carriesOn = regexp.MustCompile(`^\p{Ll}{2,}\b[^.)]`)
)

// widen lets each passage take in the neighbours that it needs to be understood: the rest
// of a sentence and, if whole lists are wanted, of a list or a procedure with its warnings.
// It returns the passages, without those that another took in.
func widen(ctx context.Context, view env.Corpus, passages []*evidence.Passage, whole bool) (out []*evidence.Passage, _ error) {
	left := widening
	for i, p := range passages {
		if evidence.Find(out, p.Passage) != nil {
			continue
		}
		before, after, err := view.Around(ctx, p.Passage, reach)
		if err != nil {
			return nil, err
		}
		first, last, size := p.Passage, p.Passage, evidence.Tokens(p.Text)
		take := func(edge *index.Passage, side *[]index.Passage, forwards bool) bool {
			if len(*side) == 0 {
				return false
			}
			next, a, b := (*side)[0], (*side)[0], *edge
			if forwards {
				a, b = b, a
			}
			n := evidence.Tokens(next.Text)
			needed := continues(a, b, whole) || whole && i == 0 && a.Section == b.Section && size+n <= enoughToRead
			if !needed || n > left || evidence.Find(out, next) != nil {
				return false
			}
			*edge, *side, size, left = next, (*side)[1:], size+n, left-n
			return true
		}
		for grew := true; grew; {
			grew = take(&last, &after, true)
			grew = take(&first, &before, false) || grew
		}
		if first.ID != last.ID {
			p.Found, p.Added = new(p.Passage), int(last.ID-first.ID)
			if p.Passage, err = view.Widen(ctx, p.Passage, first.Start, last.End); err != nil {
				return nil, err
			}
		}
		out = append(out, p)
	}
	return out, nil
}

// continues reports whether b, which follows a, must be read with it.
func continues(a, b index.Passage, wholeLists bool) bool {
	opensItem := b.Blocks.StartIn(index.Item, b.Start, b.Start+1)
	if a.Section == b.Section && (leadsOn.MatchString(a.Text) || carriesOn.MatchString(b.Text) && !opensItem && !endsSentence(a.Text)) {
		return true
	}
	warns := a.Blocks.Overlap(index.Warning, a.Start, a.End) || caveat.MatchString(a.Text)
	return wholeLists && a.Section == b.Section && (opensItem || HasSteps(b) && (HasSteps(a) || warns))
}

func endsSentence(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(s)
	return slices.Contains([]rune(".!?。！？\"”)"), last)
}

// HasSteps reports whether a passage holds a list, or instructions.
func HasSteps(p index.Passage) bool {
	return p.Blocks.StartIn(index.Item, p.Start, p.End) || sequence.MatchString(p.Text) || slices.ContainsFunc(text.Sentences(p.Text), func(span text.Span) bool {
		return isCommand(p.Text[span.Start:span.End])
	})
}
