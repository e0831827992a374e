package engine

import (
	"context"
	"math"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/verify"
)

// Verdict says how a sentence or an answer stands against the sources. Treat one
// that you do not know as not supported.
type Verdict string

// The verdicts.
const (
	Supported    = Verdict(verify.Supported)
	Unsupported  = Verdict(verify.Unsupported)
	Contradicted = Verdict(verify.Contradicted)
	Unchecked    = Verdict(verify.Unchecked) // no judge looked at it
	NotFound     = Verdict(verify.NotFound)
)

// Source is a range of a document.
type Source struct {
	Path string `json:"path"`
	// ID names a document inside a corpus or a mailbox.
	ID string `json:"id"`
	// Rev is a hash of the text that Show returns, and Start and End are byte
	// offsets into that text.
	Rev string `json:"rev"`
	// Place is where a person would look, such as "page 5 (printed iii)" or "line 12".
	Place string `json:"place"`
	// Page, or slide, counts from 1. It is 0 for a document that has none.
	Page  int `json:"page"`
	Start int `json:"start"`
	End   int `json:"end"`
	// Heading is the document's title and the headings above the range.
	Heading string `json:"heading"`
	// Stale is set if the file has changed or gone since it was indexed.
	Stale bool `json:"stale"`
	// Copies are the other places in scope where the same words stand.
	Copies []Source `json:"copies,omitempty"`
}

// Citation is a source and its exact words.
type Citation struct {
	Source
	Quote string `json:"quote"`
	// Relation is empty for evidence. Otherwise the quote "disagrees" with the answer, is a
	// clause that the evidence "referred" to, is an "amendment" or what that "amended", opens
	// a "candidate" among documents that the question may mean, "matches" its keywords, was
	// "left_out" of a computation, or came "nearest" to an answer that was refused. More may be added.
	Relation string `json:"relation,omitempty"`
}

// Sentence is a judged sentence of an answer or a draft.
type Sentence struct {
	Text    string  `json:"text"`
	Verdict Verdict `json:"verdict"`
	// Basis is how it follows from its evidence: "entailed", "inferred", "provided", "verbatim",
	// "absent", "absent_in_part", "stated" or "computed". It is empty under a strategy that checks nothing.
	Basis string `json:"basis,omitempty"`
	// Support is a probability, or nil if it is unknown.
	Support *float64 `json:"support"`
	// Reason says why a sentence is not supported.
	Reason string `json:"reason,omitempty"`
	// Checks gives the result of each check that ran, from 0 to 1, such as "numbers",
	// "entailment", "self_check" and "note".
	Checks map[string]float64 `json:"checks,omitempty"`
	// Citations are the evidence for or against it, or else the nearest miss.
	Citations []Citation `json:"citations"`
	// Claims are what Verify checked in its place, if it had several or leaned on a pronoun.
	Claims []Sentence `json:"claims,omitempty"`
}

// Step is one round of a question: a query, and what came of it.
type Step struct {
	Query string `json:"query"`
	// Expansions are the further queries that the generator wrote for it.
	Expansions []string `json:"expansions,omitempty"`
	// Passages are the shortlist, best first.
	Passages []Passage `json:"passages"`
	// Others are the next best, which no language model read. The first Dropped
	// of them were shortlisted, but did not fit in the model's context.
	Others  []Source `json:"others"`
	Dropped int      `json:"dropped"`
	// Note holds the sentences that the generator pointed at, marked as *key* or -uncertain-.
	Note string `json:"note"`
}

// Passage is a shortlisted passage.
type Passage struct {
	Source
	Text string `json:"text"`
	// Score is the verbal reranker's, from 1 to 5, or nil if it did not run.
	Score *float64 `json:"score"`
	// Annotation says how a kept passage bears on the question, if that was asked for.
	Annotation string `json:"annotation"`
	// Number is how the notes refer to it. It is 0 if the answer was not written from it.
	Number int `json:"number"`
}

// known returns nil for NaN, which JSON cannot hold.
func known(x float64) *float64 {
	if math.IsNaN(x) {
		return nil
	}
	return &x
}

// sourceOf returns bytes start to end of a passage's text.
func sourceOf(ctx context.Context, view env.Corpus, p *evidence.Passage, start, end int) Source {
	// An error leaves the source without a place, and stale.
	found, _ := view.Sources(ctx, p.Passage, p.Start+start, p.Start+end)
	var all []Source
	for _, s := range found {
		all = append(all, Source{Path: s.Path, ID: s.DocID, Rev: s.Rev, Place: s.Place, Page: s.Page, Start: s.Start, End: s.End, Heading: s.Label, Stale: s.Stale})
	}
	if len(all) > 1 {
		all[0].Copies = all[1:]
	}
	return all[0]
}

func sentenceOf(ctx context.Context, view env.Corpus, d verify.Decision) Sentence {
	out := Sentence{Text: d.Text, Verdict: Verdict(d.Verdict), Basis: string(d.Basis), Support: known(d.Support), Reason: d.Reason(), Checks: d.Checks, Citations: []Citation{}}
	for _, c := range evidence.Cite(d.Rests) {
		out.Citations = append(out.Citations, citationOf(ctx, view, c))
	}
	return out
}

func citationOf(ctx context.Context, view env.Corpus, c evidence.Citation) Citation {
	return Citation{Source: sourceOf(ctx, view, c.Passage, c.Start, c.End), Quote: c.Text()}
}

func stepOf(ctx context.Context, view env.Corpus, round *evidence.Round) Step {
	s := Step{Query: round.Query, Expansions: round.Expansions, Passages: []Passage{}, Others: []Source{}, Dropped: round.Dropped, Note: round.Note}
	for _, p := range round.Passages {
		out := Passage{Source: sourceOf(ctx, view, p, 0, len(p.Text)), Text: p.Text, Annotation: p.Annotation, Number: p.Number}
		if p.Verbal > 0 {
			out.Score = known(p.Verbal)
		}
		s.Passages = append(s.Passages, out)
	}
	for _, p := range round.Others {
		s.Others = append(s.Others, sourceOf(ctx, view, p, 0, len(p.Text)))
	}
	return s
}
