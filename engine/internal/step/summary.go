package step

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

const (
	partTokens   = 500 // that are read for one note
	partFacts    = 6
	factTokens   = 32
	summaryFacts = 12
)

// ToSummarise returns the passages of the document or the section that a subject
// names, or else those that speak of it. With no subject, the view must hold one document.
func (r *Run) ToSummarise(ctx context.Context, subject string) (found []*Passage, err error) {
	if subject == "" {
		documents, err := r.View.List(ctx)
		if len(documents) != 1 {
			return nil, err
		}
		return r.passagesOf(ctx, documents[0].Number)
	}
	if found, err = r.Shortlist(ctx, subject); err != nil {
		return nil, err
	}
	names := func(name string) bool { return verify.Overlap(subject, name) > 0.6 }
	opening := func(p *Passage) string { // a text file's first line is often its title
		if line, _, _ := strings.Cut(p.Text, "\n"); p.Start == 0 && len(line) < 100 {
			return line
		}
		return ""
	}
	if i := slices.IndexFunc(found, func(p *Passage) bool { return names(p.Title + " " + filepath.Base(p.Path) + " " + opening(p)) }); i >= 0 {
		return r.passagesOf(ctx, found[i].Doc)
	}
	if i := slices.IndexFunc(found, func(p *Passage) bool { return names(p.Label()) }); i >= 0 {
		all, err := r.passagesOf(ctx, found[i].Doc)
		return slices.DeleteFunc(all, func(p *Passage) bool { return !names(p.Label()) }), err
	}
	return slices.DeleteFunc(found, func(p *Passage) bool { return !names(p.Label() + " " + p.Text) }), nil
}

func (r *Run) passagesOf(ctx context.Context, document int64) (out []*Passage, _ error) {
	passages, err := r.View.PassagesOf(ctx, document)
	for _, p := range passages {
		out = append(out, r.passageOf(p))
	}
	return out, err
}

// Summarise notes the main facts of each part of some passages, and then the main
// facts among the notes, until few are left. At every level, only those stay that
// the judge finds in the passages.
func (r *Run) Summarise(ctx context.Context, passages []*Passage) (outcome Outcome, _ error) {
	round := &Round{Query: r.Question, Passages: passages}
	r.Rounds = append(r.Rounds, round)
	var facts []Sentence
	parts := partsOf(passages)
	for i, part := range parts {
		r.Emit(Event{Stage: StageNote, Done: i, Total: len(parts)})
		found, err := r.mainFacts(ctx, numbered(part), part)
		if err != nil {
			return outcome, err
		}
		facts = withNew(facts, found)
	}
	for len(facts) > summaryFacts {
		var merged []Sentence
		groups := (len(facts) + summaryFacts - 1) / summaryFacts
		for group := range slices.Chunk(facts, (len(facts)+groups-1)/groups) {
			found, err := r.merge(ctx, group)
			if err != nil {
				return outcome, err
			}
			merged = withNew(merged, found)
		}
		facts = merged
	}
	return Outcome{Guess: joined(facts), Sentences: facts}, nil
}

// partsOf cuts passages into runs of up to partTokens. A new heading starts one, once
// the last is half full.
func partsOf(passages []*Passage) (parts [][]*Passage) {
	size := 0
	for i, p := range passages {
		n := tokens(p.Label() + p.Text)
		if i == 0 || size+n > partTokens || size > partTokens/2 && p.Label() != passages[i-1].Label() {
			parts, size = append(parts, nil), 0
		}
		parts[len(parts)-1], size = append(parts[len(parts)-1], p), size+n
	}
	return parts
}

// merge returns the main facts among some, or the first of them if none stands.
func (r *Run) merge(ctx context.Context, facts []Sentence) ([]Sentence, error) {
	var notes []prompt.Passage
	var sources []*Passage
	for _, f := range facts {
		notes = append(notes, prompt.Passage{Text: f.Text})
		for _, c := range f.Citations {
			if !slices.Contains(sources, c.Passage) {
				sources = append(sources, c.Passage)
			}
		}
	}
	found, err := r.mainFacts(ctx, notes, sources)
	if len(found) == 0 {
		found = facts[:min(len(facts), partFacts)]
	}
	return found, err
}

// mainFacts has the generator note a text, and returns the facts that the sources support.
func (r *Run) mainFacts(ctx context.Context, shown []prompt.Passage, sources []*Passage) (facts []Sentence, _ error) {
	defer r.Meter.Enter(StageNote)()
	request := r.prompt("summary", "notes", prompt.Data{Question: r.Question, Passages: shown})
	request.Max, request.Stop = partFacts*factTokens, []string{"\n\n"}
	replies, err := r.generate(ctx, models.Generator, request)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(replies[0].Text, "\n")
	if replies[0].Cut {
		lines = lines[:len(lines)-1]
	}
	var claims []verify.Claim
	for _, line := range lines[:min(len(lines), partFacts)] {
		if len(text.Words(line)) > 0 {
			claims = append(claims, verify.Claim{Text: strings.TrimSpace(strings.TrimPrefix(line, "- "))})
		}
	}
	defer r.Meter.Enter(StageJudge)()
	findings, err := r.checkWritten(ctx, claims, sources)
	for i, f := range findings {
		if f.Verdict == verify.Supported {
			facts = append(facts, newSentence(claims[i].Text, f, sources))
		}
	}
	return facts, err
}

// withNew appends the sentences that no earlier one already says.
func withNew(sentences, more []Sentence) []Sentence {
	for _, s := range more {
		if !slices.ContainsFunc(sentences, func(earlier Sentence) bool { return verify.Overlap(s.Text, earlier.Text) > 0.85 }) {
			sentences = append(sentences, s)
		}
	}
	return sentences
}
