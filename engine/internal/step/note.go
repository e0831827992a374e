package step

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

const (
	noteTokens = 128
	noteLines  = 5
)

// Note has the generator write down the facts that matter, after any annotations
// that there are. Those still to be written share its steps, and so are nearly free.
func (g *Reading) Note(ctx context.Context) error {
	defer g.begin(StageNote)()
	g.showAnnotations()
	request := g.varied(g.request("notes"))
	request.Max, request.Stop = noteTokens, []string{"\nAnswer", "\nCompare", "\n\n", "\nSearch", "\nShort"}
	others, annotate := annotations(g.passages, g.forks)
	replies, err := g.generate(ctx, models.Generator, append([]lm.Request{request}, others...)...)
	if err != nil {
		return err
	}
	annotate(replies[1:])
	lines := strings.Split("["+strings.TrimSpace(replies[0].Text), "\n") // the cue ends with the bracket
	if replies[0].Cut && len(lines) > 1 {
		lines = lines[:len(lines)-1]
	}
	g.data.Notes = strings.Join(slices.Compact(lines[:min(len(lines), noteLines)]), "\n")
	g.Round.Note = g.data.Notes
	g.Emit(Event{Stage: StageNote, Round: g.Round})
	return nil
}

var (
	noteLine = regexp.MustCompile(`(?m)^\[\d+\] *(.+)$`)
	// A remark on a passage is no fact that an answer could rest on.
	remark = regexp.MustCompile(`\b(?:unrelated|irrelevant|not (?:related|relevant|mentioned)|no information)\b|无关|未提|没有提`)
)

// keyFacts returns the facts of a note that are not marked as uncertain. Only a
// hyphen that opens a fact is a mark; those in names and ranges are text.
func keyFacts(note string) (facts []string) {
	for _, m := range noteLine.FindAllStringSubmatch(note, -1) {
		if fact := strings.TrimSpace(strings.ReplaceAll(m[1], "*", "")); fact != "" && !strings.HasPrefix(m[1], "-") && !remark.MatchString(fact) {
			facts = append(facts, fact)
		}
	}
	return facts
}
