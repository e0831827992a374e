package bench

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gloss/gloss/bench/internal/dataset"
	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/state"
)

// open opens the engine on what the questions are asked of. A file that brings its own
// paragraphs is asked of those, unless an index with documents or a server is named.
// The caller calls done, if it is not nil, even after an error.
func (v *evaluation) open(ctx context.Context) (done func(), err error) {
	if v.engine, err = engine.Open(ctx, v.Options); err != nil {
		return nil, err
	}
	done, v.state = func() { v.engine.Close() }, state.Of(v.engine.IndexDir())
	if v.Options.Retriever != "" || v.Strategy == "closed-book" {
		return done, nil
	}
	status, err := v.engine.Status(ctx, engine.StatusRequest{})
	if err != nil {
		return done, err
	}
	var paragraphs []dataset.Paragraph
	for _, q := range v.questions {
		paragraphs = append(paragraphs, q.Paragraphs...)
	}
	if empty := status.Totals.Passages == 0; paragraphs != nil && (empty || v.Index == "" || v.OwnContext) {
		done()
		v.OnEvent(engine.Event{Notice: "each question sees only its own paragraphs from the file; name an index with --index to search that instead"})
		v.Index, v.OwnContext = "", true
		if v.engine, done, err = openOn(ctx, v.Options, paragraphs, v.OnEvent); err != nil {
			return nil, err
		}
	} else if empty {
		return done, errors.New("the index is empty: add the questions' documents with `gloss add`")
	}
	if v.Strategy == "oracle" || v.OwnContext {
		list, err := v.engine.List(ctx, engine.ListRequest{})
		if err != nil {
			return done, err
		}
		v.documents = list.Documents
	}
	for i, q := range v.questions {
		if len(q.Context) == 0 && len(v.documents) == 1 && v.OwnContext { // there is no other
			q.Context = []string{label(dataset.Question{}, v.documents[0].Path, v.documents[0].ID, "")}
			v.questions[i] = q
		}
		if v.OwnContext && len(q.Context) == 0 {
			return done, fmt.Errorf("%s: question %s has no context_ids, which --own-context needs", v.Questions, q.ID)
		} else if v.OwnContext && v.holding(q, false).In == nil {
			return done, fmt.Errorf("%s: no document of question %s is in the index: add %s with `gloss add`", v.Questions, q.ID, q.Context[0])
		} else if v.Strategy == "oracle" && len(q.Relevant)+len(q.Context) == 0 && len(q.Answers) > 0 {
			return done, fmt.Errorf("%s: question %s has no supporting_ids, which the oracle needs", v.Questions, q.ID)
		}
	}
	return done, nil
}

// openOn opens an engine on a temporary index of some paragraphs.
func openOn(ctx context.Context, o engine.Options, paragraphs []dataset.Paragraph, onEvent func(engine.Event)) (_ *engine.Engine, done func(), _ error) {
	dir, err := os.MkdirTemp("", "gloss-")
	if err != nil {
		return nil, nil, err
	}
	o.Index = filepath.Join(dir, "index")
	e, err := engine.Open(ctx, o)
	if err != nil {
		return nil, nil, errors.Join(err, os.Remove(dir))
	}
	done = func() {
		e.Close()
		os.RemoveAll(dir)
	}
	var corpus bytes.Buffer
	seen, path := map[string]bool{}, filepath.Join(dir, "source.jsonl")
	for _, p := range paragraphs {
		if !seen[p.ID] {
			json.NewEncoder(&corpus).Encode(p)
		}
		seen[p.ID] = true
	}
	if err = os.WriteFile(path, corpus.Bytes(), 0o600); err == nil {
		_, err = e.Add(ctx, engine.AddRequest{Paths: []string{path}, OnEvent: onEvent})
	}
	if err != nil {
		done()
		return nil, nil, err
	}
	return e, done, nil
}

// scope returns the documents that a question may see.
func (v *evaluation) scope(q dataset.Question) engine.Scope {
	if v.Strategy != "oracle" && !v.OwnContext {
		return engine.Scope{}
	}
	s := v.holding(q, v.Strategy == "oracle" && len(q.Relevant) > 0)
	if s.IDs == nil {
		s.IDs = []string{"\x00"} // the index has none of them
	}
	return s
}

// holding returns the records and files that came with a question, or that hold its evidence.
func (v *evaluation) holding(q dataset.Question, evidence bool) (s engine.Scope) {
	for _, d := range v.documents {
		own := slices.ContainsFunc(q.Context, func(id string) bool {
			return id == d.ID || strings.HasSuffix(filepath.ToSlash(d.Path), "/"+id)
		})
		if evidence {
			own = q.Relevant[label(q, d.Path, d.ID, d.Title)] > 0 && (own || !v.OwnContext)
		}
		if own {
			s.In, s.IDs = append(s.In, d.Path), append(s.IDs, d.ID)
		}
	}
	s.In = slices.Compact(s.In)
	return s
}

// label returns what a question's labels call a document.
func label(q dataset.Question, path, id, title string) string {
	if q.ByTitle {
		return title
	}
	return cmp.Or(id, filepath.Base(path))
}
