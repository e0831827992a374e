package gather

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/internal/text"
)

const (
	templateCopies = 4 // documents with much the same passage, which show that there is a template
	maxCandidates  = 10
)

var amendment = regexp.MustCompile(`(?i)\b(?:amendment|amended|addendum|deed of variation|supersedes)\b|补充协议|修订|修正案|变更`)

func alike(a, b string) bool { return min(match.Overlap(a, b), match.Overlap(b, a)) >= 0.75 }

// amends reports whether a passage stands under a heading, or a short line, that announces a
// change. A clause on how changes are made is a sentence, or is headed by the plural.
func amends(p *evidence.Passage) bool {
	const short = 60
	for line := range strings.Lines(p.Label() + "\n" + p.Text) {
		line = strings.TrimSpace(line)
		if len(line) <= short && strings.TrimRight(line, ".。") == line && amendment.MatchString(line) {
			return true
		}
	}
	return false
}

// withAmendment has a named party's amendment read, and shown beside what it amends, if it is
// among the passages that bear on the question.
func (s searcher) withAmendment(question string, r Ranking) Ranking {
	const near = 4
	ranked := r.Passages[:min(near, len(r.Passages))]
	i := slices.IndexFunc(ranked, func(p *evidence.Passage) bool {
		return s.in.Whose[p.Doc] != "" && amends(p) && match.Subject(question).Less(match.TermsOf(p.Title)).Shared(match.TermsOf(p.Text)) > 0
	})
	if i < 0 {
		return r
	}
	change, rest := ranked[i], evidence.Without(r.Passages, ranked[i])
	r.Asides = []evidence.Aside{{Relation: evidence.Amendment, Citation: change.Whole()}}
	if len(rest) > 0 {
		r.Asides = append(r.Asides, evidence.Aside{Relation: evidence.Amended, Citation: rest[0].Whole()})
	}
	change.Rank = r.Passages[0].Rank // so that it is read
	r.Passages = slices.Insert(rest, min(1, len(rest)), change)
	return r
}

// withCandidates deals with a question that names no party, and whose best passage stands in
// many documents of one template. It counts those, and cites the first lines of some. The
// question is ambiguous unless they all say the same.
func (s searcher) withCandidates(ctx context.Context, question string, r Ranking) (Ranking, error) {
	const counted = 1000
	if s.Index() == nil {
		return r, nil
	}
	defer s.Trace.Enter(trace.Shortlist)()
	best := r.Passages[0]
	if len(r.Passages) > 1 && amends(best) {
		best = r.Passages[1]
	}
	var found []index.Passage
	for _, p := range r.Passages {
		found = append(found, p.Passage)
	}
	instances, err := s.instances(ctx, best, found)
	if err != nil || len(instances) < templateCopies {
		return r, err
	}
	hits, err := s.View.Search(ctx, index.Query{Text: best.Text, K: counted, Mode: index.Keyword})
	if err != nil {
		return r, err
	}
	for _, hit := range hits {
		found = append(found, hit.Passage)
	}
	if instances, err = s.instances(ctx, best, found); err != nil || singlesOut(question, best, instances) {
		return r, err
	}
	for _, p := range instances[:min(len(instances), maxCandidates)] {
		passages, err := s.passagesOf(ctx, p.Doc)
		if err != nil {
			return r, err
		} else if len(passages) > 0 {
			r.Asides = append(r.Asides, evidence.Aside{Relation: evidence.Candidate, Citation: firstLine(passages[0])})
		}
	}
	r.Candidates = len(instances)
	r.Ambiguous = slices.ContainsFunc(instances, func(p index.Passage) bool { return p.Text != best.Text })
	return r, nil
}

// instances returns those of some passages that are like one, and their copies, each in
// another document. Copies of a whole document count once.
func (s searcher) instances(ctx context.Context, of *evidence.Passage, among []index.Passage) (instances []index.Passage, _ error) {
	seen := map[string]bool{}
	for _, p := range among {
		if seen[p.Rev] || !alike(p.Text, of.Text) {
			continue
		}
		copies, err := s.Index().Copies(ctx, p)
		if err != nil {
			return nil, err
		}
		for _, c := range copies {
			if !seen[c.Rev] {
				instances, seen[c.Rev] = append(instances, c), true
			}
		}
	}
	return instances, nil
}

// singlesOut reports whether a passage has more of a question's words, such as a sum or a
// month, than any other instance has.
func singlesOut(question string, best *evidence.Passage, instances []index.Passage) bool {
	asked := match.Subject(question)
	own := asked.Shared(match.TermsOf(best.Label() + " " + best.Text))
	return !slices.ContainsFunc(instances, func(p index.Passage) bool {
		return p.Rev != best.Rev && asked.Shared(match.TermsOf(p.Label()+" "+p.Text)) >= own
	})
}

// firstLine cites where a contract names its parties.
func firstLine(p *evidence.Passage) evidence.Citation {
	line, _, _ := strings.Cut(p.Text, "\n")
	if spans := text.Sentences(line); len(spans) > 1 && len(line) > 200 {
		line = line[:spans[0].End]
	}
	return evidence.Citation{Passage: p, End: len(line)}
}
