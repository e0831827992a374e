package mcp

import (
	"cmp"
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/gloss/gloss/engine"
)

// A model reads these results, so they are smaller than the commands'.
const (
	defaultHits = 5
	maxHits     = 50
	maxRead     = 20_000 // bytes
)

type quote struct {
	Path  string `json:"path"`
	ID    string `json:"id,omitempty"`
	Place string `json:"place"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
	Stale bool   `json:"stale,omitempty" jsonschema:"the file has changed since it was indexed"`
	// Relation is a citation's.
	Relation string `json:"relation,omitempty" jsonschema:"set if the quote is no evidence for the answer"`
}

func quoteOf(s engine.Source, text string) quote {
	return quote{s.Path, s.ID, s.Place, s.Start, s.End, text, s.Stale, ""}
}

func quotesOf(citations []engine.Citation) []quote {
	quotes := []quote{}
	for _, c := range citations {
		q := quoteOf(c.Source, c.Quote)
		q.Relation = c.Relation
		quotes = append(quotes, q)
	}
	return quotes
}

func (s *Server) scope(in []string) engine.Scope { return engine.Scope{In: in, Within: s.Within} }

type searchInput struct {
	Query string   `json:"query" jsonschema:"plain words, with no syntax"`
	K     int      `json:"k,omitempty" jsonschema:"how many passages: 5 by default, and at most 50"`
	In    []string `json:"in,omitempty" jsonschema:"absolute paths of the files or folders to keep to"`
}

type searchOutput struct {
	Hits []quote `json:"hits"`
}

func (s *Server) search(ctx context.Context, in searchInput, onEvent func(engine.Event)) (out searchOutput, _ error) {
	if in.K > maxHits {
		return out, fmt.Errorf("k is %d, and the limit is %d", in.K, maxHits)
	}
	result, err := s.Engine.Search(ctx, engine.SearchRequest{Query: in.Query, K: cmp.Or(in.K, defaultHits), Rerank: true, Scope: s.scope(in.In), OnEvent: onEvent})
	if err != nil {
		return out, err
	}
	out.Hits = []quote{}
	for _, hit := range result.Hits {
		out.Hits = append(out.Hits, quoteOf(hit.Source, hit.Text))
	}
	return out, nil
}

type askInput struct {
	Question string   `json:"question" jsonschema:"one question that can be understood alone"`
	Effort   string   `json:"effort,omitempty" jsonschema:"fast or normal"`
	In       []string `json:"in,omitempty" jsonschema:"absolute paths of the files or folders to keep to"`
}

type askOutput struct {
	Text      string         `json:"text" jsonschema:"the answer, or a refusal; [1] counts into citations"`
	Verdict   engine.Verdict `json:"verdict"`
	Support   *float64       `json:"support,omitempty" jsonschema:"a probability"`
	OutOfTime bool           `json:"out_of_time,omitempty" jsonschema:"the citations are only the likeliest passages"`
	Citations []quote        `json:"citations"`
	Nearest   []quote        `json:"nearest,omitempty" jsonschema:"with a refusal, the passages that came closest"`
}

func (s *Server) ask(ctx context.Context, in askInput, onEvent func(engine.Event)) (askOutput, error) {
	a, err := s.Engine.Ask(ctx, engine.AskRequest{Question: in.Question, Effort: in.Effort, Scope: s.scope(in.In), Budget: s.Budget, OnEvent: onEvent})
	if err != nil {
		return askOutput{}, err
	}
	out := askOutput{a.Text, a.Verdict, a.Support, a.OutOfTime, quotesOf(a.Citations), nil}
	if a.Verdict == engine.NotFound && len(a.Steps) > 0 {
		for _, p := range a.Steps[0].Passages {
			out.Nearest = append(out.Nearest, quoteOf(p.Source, p.Text))
		}
	}
	return out, nil
}

type verifyInput struct {
	Text string   `json:"text" jsonschema:"plain text or Markdown"`
	In   []string `json:"in,omitempty" jsonschema:"absolute paths of the files or folders to keep to"`
}

type sentence struct {
	Text      string         `json:"text"`
	Verdict   engine.Verdict `json:"verdict"`
	Reason    string         `json:"reason,omitempty"`
	Citations []quote        `json:"citations" jsonschema:"the evidence for or against, or else the nearest miss"`
}

type verifyOutput struct {
	Sentences []sentence `json:"sentences"`
}

func (s *Server) verify(ctx context.Context, in verifyInput, onEvent func(engine.Event)) (out verifyOutput, _ error) {
	result, err := s.Engine.Verify(ctx, engine.VerifyRequest{Text: in.Text, Scope: s.scope(in.In), Budget: s.Budget, OnEvent: onEvent})
	if err != nil {
		return out, err
	}
	for _, x := range result.Sentences {
		out.Sentences = append(out.Sentences, sentence{x.Text, x.Verdict, x.Reason, quotesOf(x.Citations)})
	}
	return out, nil
}

type readInput struct {
	Path  string `json:"path"`
	ID    string `json:"id,omitempty" jsonschema:"of a record in a corpus or a mailbox"`
	Start int    `json:"start,omitempty" jsonschema:"the byte offset to read from"`
}

type readOutput struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	Next  int    `json:"next,omitempty" jsonschema:"the start of the next part, if there is one"`
}

func (s *Server) read(ctx context.Context, in readInput, _ func(engine.Event)) (readOutput, error) {
	d, err := s.Engine.Show(ctx, engine.ShowRequest{Path: in.Path, ID: in.ID, Scope: s.scope(nil)})
	if err != nil {
		return readOutput{}, err
	} else if in.Start < 0 || in.Start > len(d.Text) {
		return readOutput{}, fmt.Errorf("start is %d, and the document has %d bytes", in.Start, len(d.Text))
	}
	boundary := func(offset int) int {
		for offset < len(d.Text) && !utf8.RuneStart(d.Text[offset]) {
			offset--
		}
		return offset
	}
	end := boundary(min(in.Start+maxRead, len(d.Text)))
	out := readOutput{Title: d.Title, Text: d.Text[boundary(in.Start):end]}
	if end < len(d.Text) {
		out.Next = end
	}
	return out, nil
}
