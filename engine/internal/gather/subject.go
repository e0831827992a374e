package gather

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/internal/match"
)

// overviewed is the most documents that one summary covers.
const overviewed = 8

// Subject returns what a summary is of, document by document: those that the node names, or
// the section that it names, or the passages that speak of it. With no subject it is all in scope.
func Subject(ctx context.Context, e env.Env, n plan.Node) ([][]*evidence.Passage, error) {
	s := within(e, n.In)
	numbers := slices.Sorted(maps.Keys(n.In.Whose))
	if numbers == nil && n.Question != "" {
		found, err := s.speakingOf(ctx, n.Question)
		if err != nil || len(found) > 0 {
			return [][]*evidence.Passage{found}, err
		}
	}
	if numbers == nil && s.Index() != nil {
		entries, err := s.Index().List(ctx)
		if err != nil || n.Question != "" && len(entries) > 1 { // the only one may be called anything
			return nil, err
		}
		for _, d := range entries[:min(len(entries), overviewed)] {
			numbers = append(numbers, d.Number)
		}
	}
	var documents [][]*evidence.Passage
	for _, number := range numbers {
		passages, err := s.passagesOf(ctx, number)
		if err != nil {
			return nil, err
		} else if len(passages) > 0 {
			documents = append(documents, passages)
		}
	}
	return documents, nil
}

func (s searcher) speakingOf(ctx context.Context, subject string) ([]*evidence.Passage, error) {
	found, err := s.shortlist(ctx, subject)
	if err != nil {
		return nil, err
	}
	names := func(name string) bool { return match.Subject(subject).Share(match.TermsOf(name)) > 0.6 }
	opening := func(p *evidence.Passage) string { // a text file's first line is often its title
		if line, _, _ := strings.Cut(p.Text, "\n"); p.Start == 0 && len(line) < 100 {
			return line
		}
		return ""
	}
	if i := slices.IndexFunc(found, func(p *evidence.Passage) bool { return names(p.Title + " " + filepath.Base(p.Path) + " " + opening(p)) }); i >= 0 {
		return s.passagesOf(ctx, found[i].Doc)
	}
	if i := slices.IndexFunc(found, func(p *evidence.Passage) bool { return names(p.Label()) }); i >= 0 {
		all, err := s.passagesOf(ctx, found[i].Doc)
		return slices.DeleteFunc(all, func(p *evidence.Passage) bool { return !names(p.Label()) }), err
	}
	if c, err := s.count(ctx); err != nil || c.Documents == 1 {
		return nil, err
	}
	return slices.DeleteFunc(found, func(p *evidence.Passage) bool { return !names(p.Label() + " " + p.Text) }), nil
}

// Matching returns the best few of some ranked passages that hold any of a query's words.
func Matching(query string, ranked []*evidence.Passage) []*evidence.Passage {
	const few = 4
	return slices.DeleteFunc(slices.Clone(ranked[:Worth(ranked, few)]), func(p *evidence.Passage) bool {
		return p.Rank <= 0 && match.Overlap(query, p.Label()+" "+p.Text) == 0
	})
}
