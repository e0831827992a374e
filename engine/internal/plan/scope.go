package plan

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// A Scope is the documents that a question is about. The zero value is all of the request's.
type Scope struct {
	// Documents holds those that bear a name which the question gives, and others that mention it.
	Documents []int64
	// Whose gives, for each that bears a name, the words by which it does.
	Whose map[int64]string
	// Query is the question without those names, which would find only the documents' first pages.
	Query string
}

const (
	openingBytes = 600 // where a contract names its parties
	mostBearers  = 3   // of one name: a contract and its amendments, say
	mostMentions = 8   // documents; a name that more have tells none of them apart
	mostNames    = 6
	consulted    = 40 // documents whose openings are read
)

// Named returns the documents that a question names by their title, file name or opening. The
// records of a corpus or a mailbox have no scope of their own: links lead to those.
func Named(ctx context.Context, e env.Env, question string, found []*evidence.Passage) (Scope, error) {
	view := e.Index()
	if view == nil {
		return Scope{}, nil
	}
	entries, err := view.List(ctx)
	if err != nil || len(entries) < 2 {
		return Scope{}, err
	}
	asked := text.Words(question)
	headings, err := headingsFor(ctx, view, question, entries, found)
	if err != nil {
		return Scope{}, err
	}
	var names []name
	for _, n := range namesIn(asked, headings) {
		if n.documents, err = mentioning(ctx, view, n); err != nil {
			return Scope{}, err
		}
		if len(n.documents) <= mostMentions && len(n.documents) < len(entries) && len(names) < mostNames {
			names = append(names, n)
		}
	}
	if names, err = properOnes(ctx, e, question, names); err != nil {
		return Scope{}, err
	}
	return scopeOf(asked, names, headings), nil
}

// headingsFor returns all that may tell whose a document is, for the files that a question may name.
func headingsFor(ctx context.Context, view *index.View, question string, entries []index.Entry, found []*evidence.Passage) (map[int64]string, error) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(d index.Entry) bool { return d.ID != "" })
	if len(entries) == 0 {
		return nil, nil
	}
	hits, err := view.Search(ctx, index.Query{Text: question, K: consulted, Mode: index.Keyword})
	if err != nil {
		return nil, err
	}
	likeness, asked := map[int64]int{}, text.Words(question)
	for _, hit := range hits {
		likeness[hit.Doc] = 1
	}
	for _, p := range found {
		likeness[p.Doc] = 1
	}
	called := func(d index.Entry) string {
		return d.Title + "\n" + strings.TrimSuffix(filepath.Base(d.Path), filepath.Ext(d.Path))
	}
	for _, d := range entries {
		for _, r := range runsIn(asked, text.Words(called(d))) {
			likeness[d.Number] += r.to - r.from
		}
	}
	slices.SortStableFunc(entries, func(a, b index.Entry) int { return cmp.Compare(likeness[b.Number], likeness[a.Number]) })
	headings := map[int64]string{}
	for i, d := range entries {
		if hit := slices.ContainsFunc(hits, func(h index.Hit) bool { return h.Doc == d.Number }); hit || i < consulted {
			opening, err := view.Widen(ctx, index.Passage{Doc: d.Number}, 0, openingBytes)
			if err != nil {
				return nil, err
			}
			headings[d.Number] = strings.ToValidUTF8(opening.Text, "") + "\n" + called(d)
		}
	}
	return headings, nil
}

// mentioning returns a name's bearers, and the other documents that hold it.
func mentioning(ctx context.Context, view *index.View, n name) ([]int64, error) {
	const searched = 300
	hits, err := view.Search(ctx, index.Query{Text: n.text(), K: searched, Mode: index.Keyword})
	documents := slices.Clone(n.bearers)
	for _, hit := range hits {
		if len(documents) <= mostMentions && !slices.Contains(documents, hit.Doc) && n.within(hit.Label()+" "+hit.Text) {
			documents = append(documents, hit.Doc)
		}
	}
	return documents, err
}

// properOnes keeps the names of someone or something in particular. A word such as "monthly"
// may stand in one title alone, and must not hide the other documents.
func properOnes(ctx context.Context, e env.Env, question string, names []name) (proper []name, _ error) {
	var calls []env.Call
	for _, n := range names {
		calls = append(calls, env.Call{Prompt: "name", Cue: "check", Data: prompt.Data{Question: question, Answer: n.text()}}.Among("Yes", "No"))
	}
	replies, err := e.Generate(ctx, models.Generator, calls...)
	for i, reply := range replies {
		if reply.Probs[0] >= 0.5 {
			proper = append(proper, names[i])
		}
	}
	return proper, err
}

// scopeOf joins the names' documents. A name that only adds to another's, as "Ashgrove" does
// beside one of its tenants, is left out.
func scopeOf(asked []string, names []name, headings map[int64]string) (s Scope) {
	documents, rest := map[int64]bool{}, slices.Clone(asked)
	for _, n := range names {
		clear(rest[n.from:n.to])
		if slices.ContainsFunc(names, n.widens) {
			continue
		}
		for _, d := range n.documents {
			documents[d] = true
		}
		for _, d := range n.bearers {
			if s.Whose == nil {
				s.Whose = map[int64]string{}
			}
			s.Whose[d] = cmp.Or(s.Whose[d], n.lineIn(headings[d]))
		}
	}
	if s.Documents = slices.Sorted(maps.Keys(documents)); len(s.Documents) == len(s.Whose) && len(names) > 0 {
		s.Query = joined(rest)
	}
	return s
}
