package step

import (
	"context"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
)

const (
	reach = 10 // passages on each side that a hit may take in
	// These count tokens, roughly.
	enoughToRead = 360  // what the best passage grows to in any case
	widening     = 1100 // what all of a shortlist may grow by
)

var (
	listItem = regexp.MustCompile(`(?m)^\s*(?:[-*•] |\(?(?:\d{1,3}|[a-z])[.)] |\d{1,3}[、．）]|[（(][\d一二三四五六七八九十]+[）)]|(?i:step|schritt) \d|第.{1,3}步|步骤)`)
	// A question may ask for a whole list without asking how.
	wholeList = regexp.MustCompile(`(?i)\b(?:list|all|what are|what (?:must|should|do) I)\b|哪些|列出|所有`)
	leadsOn   = regexp.MustCompile(`[:：,，;；]$`)
	carriesOn = regexp.MustCompile(`^\p{Ll}{2,}\b[^.)]`)
)

// Widen lets each passage take in the neighbours that it needs to be understood: the
// rest of a sentence and, for a question that wants it, of a list or a procedure with
// its warnings. It returns the passages, without those that another took in.
func (r *Run) Widen(ctx context.Context, passages []*Passage) (out []*Passage, err error) {
	defer r.Meter.Enter(StageShortlist)()
	known := text.English(r.Question) || text.Chinese(r.Question) // the languages that the patterns know
	whole, left := !known || howTo.MatchString(r.Question) || wholeList.MatchString(r.Question), widening
	for i, p := range passages {
		if find(out, p.Passage) != nil {
			continue
		}
		before, after, err := r.View.Around(ctx, p.Passage, reach)
		if err != nil {
			return nil, err
		}
		first, last, size := p.Passage, p.Passage, tokens(p.Text)
		take := func(edge *index.Passage, side *[]index.Passage, forwards bool) bool {
			if len(*side) == 0 {
				return false
			}
			next, a, b := (*side)[0], (*side)[0], *edge
			if forwards {
				a, b = b, a
			}
			n := tokens(next.Text)
			needed := continues(a, b, whole) || i == 0 && a.Section == b.Section && size+n <= enoughToRead
			if !needed || n > left || find(out, next) != nil {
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
			p.found, p.added = new(p.Passage), int(last.ID-first.ID)
			if p.Passage, err = r.View.Widen(ctx, p.Passage, first.Start, last.End); err != nil {
				return nil, err
			}
			p.Shown = p.Text
		}
		out = append(out, p)
	}
	return out, nil
}

// continues reports whether b, which follows a, must be read with it.
func continues(a, b index.Passage, wholeLists bool) bool {
	if a.Section == b.Section && (leadsOn.MatchString(a.Text) || carriesOn.MatchString(b.Text) && !listItem.MatchString(b.Text) && !endsSentence(a.Text)) {
		return true
	}
	opensList := slices.Index(listItem.FindStringIndex(b.Text), 0) == 0
	return wholeLists && a.Section == b.Section && (opensList || hasSteps(b.Text) && (hasSteps(a.Text) || caveat.MatchString(a.Text)))
}

func endsSentence(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(s)
	return slices.Contains([]rune(".!?。！？\"”)"), last)
}

func hasSteps(s string) bool {
	return listItem.MatchString(s) || sequence.MatchString(s) || slices.ContainsFunc(text.Sentences(s), func(span text.Span) bool {
		return isCommand(s[span.Start:span.End])
	})
}

// tokens takes four letters of English, or one Chinese character, for a token.
func tokens(s string) int {
	runes := utf8.RuneCountInString(s)
	return (runes + (len(s)-runes)*3/2) / 4
}

// narrow undoes Widen, and reports whether there was anything to undo.
func (p *Passage) narrow() bool {
	if p.found == nil {
		return false
	}
	p.Passage, p.Shown, p.found, p.added = *p.found, p.found.Text, nil, 0
	return true
}
