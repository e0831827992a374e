// Package bench measures Gloss: how right its answers are, and how fast. Every
// answer goes through package engine, which is the only supported Go API.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/gloss/gloss/bench/internal/dataset"
	"github.com/gloss/gloss/engine"
)

// Settings decide an evaluation's results. A run resumes only with the same ones.
type Settings struct {
	Questions string `json:"questions"` // the file
	Strategy  string `json:"strategy"`
	Effort    string `json:"effort"`
	// Retrieval only ranks passages: as Ask does, or as Search does if Mode or
	// Rerank is set.
	Retrieval bool   `json:"retrieval"`
	Mode      string `json:"mode"`
	Rerank    bool   `json:"rerank"`
	// Engine describes the index and the models.
	Engine map[string]string `json:"engine"`
}

// EvalRequest is an evaluation.
type EvalRequest struct {
	Settings
	// Skip and N choose the questions. N of 0 means all the rest.
	Skip, N int
	// Dir keeps settings.json and results.jsonl. If it is empty, they are kept in
	// the user's cache folder until the run is complete.
	Dir     string
	OnEvent func(engine.Event)
	// OnResult is called after each question that this run answers.
	OnResult func(r Result, done, total int)
}

// Result is one line of results.jsonl. A score is nil if there is no label for it.
type Result struct {
	ID        string         `json:"id"`
	Question  string         `json:"question"`
	Answers   []string       `json:"golden_answers"`
	EM        *float64       `json:"em"`
	F1        *float64       `json:"f1"`
	RecallAt5 *float64       `json:"recall_at_5"`
	NDCGAt10  *float64       `json:"ndcg_at_10"`
	Seconds   float64        `json:"seconds"`
	Ranking   []string       `json:"ranking"`
	Answer    *engine.Answer `json:"answer,omitempty"`
	// Error says why the question was refused. It counts as wrong.
	Error string `json:"error,omitempty"`
}

// Eval answers the questions that the run's folder has no result for, and sums
// up all that were asked for.
func Eval(ctx context.Context, e *engine.Engine, req EvalRequest) (*Summary, error) {
	questions, err := chooseQuestions(req.Questions, req.Skip, req.N)
	if err != nil {
		return nil, err
	}
	if req.Questions, err = filepath.Abs(req.Questions); err != nil {
		return nil, err
	}
	log, err := openLog(req.Dir, req.Settings)
	if err != nil {
		return nil, err
	}
	defer log.close()
	var results []Result
	for _, q := range questions {
		r, done := log.results[q.ID]
		if !done || r.Question != q.Text || !slices.Equal(r.Answers, q.Answers) {
			if r, err = evaluate(ctx, e, req, q); err != nil {
				return nil, fmt.Errorf("question %s: %w", q.ID, err)
			}
			if err := log.add(r); err != nil {
				return nil, err
			}
			if req.OnResult != nil {
				req.OnResult(r, len(results)+1, len(questions))
			}
		}
		results = append(results, r)
	}
	summary := summarise(results)
	return summary, log.finish(summary)
}

func chooseQuestions(path string, skip, n int) ([]dataset.Question, error) {
	questions, err := dataset.Read(path)
	if err != nil {
		return nil, err
	}
	if skip >= len(questions) {
		return nil, fmt.Errorf("%s has only %d questions, so %d cannot be skipped", path, len(questions), skip)
	}
	questions = questions[skip:]
	return questions[:min(cmp.Or(n, len(questions)), len(questions))], nil
}

func evaluate(ctx context.Context, e *engine.Engine, req EvalRequest, q dataset.Question) (Result, error) {
	r, started := Result{ID: q.ID, Question: q.Text, Answers: q.Answers}, time.Now()
	var sources []engine.Source
	var err error
	if req.Retrieval {
		sources, err = retrieve(ctx, e, req, q.Text)
	} else if r.Answer, err = e.Ask(ctx, engine.AskRequest{Question: q.Text, Strategy: req.Strategy, Effort: req.Effort, OnEvent: req.OnEvent}); err == nil && len(r.Answer.Steps) > 0 {
		for _, p := range r.Answer.Steps[0].Passages {
			sources = append(sources, p.Source)
		}
		sources = append(sources, r.Answer.Steps[0].Others...)
	}
	// A fault of the question is its own; any other would fail them all.
	if errors.Is(err, engine.ErrInvalid) {
		r.Error = err.Error()
	} else if err != nil {
		return r, err
	}
	r.Seconds = time.Since(started).Seconds()

	for _, s := range sources {
		if id := cmp.Or(s.ID, filepath.Base(s.Path)); !slices.Contains(r.Ranking, id) {
			r.Ranking = append(r.Ranking, id)
		}
	}
	if len(q.Relevant) > 0 {
		r.RecallAt5, r.NDCGAt10 = new(dataset.Recall(r.Ranking, q.Relevant, 5)), new(dataset.NDCG(r.Ranking, q.Relevant, 10))
	}
	if len(q.Answers) > 0 && !req.Retrieval {
		guess := ""
		if r.Answer != nil {
			guess = r.Answer.Guess
		}
		em, f1 := dataset.Score(guess, q.Answers)
		r.EM, r.F1 = &em, &f1
	}
	return r, nil
}

func retrieve(ctx context.Context, e *engine.Engine, req EvalRequest, query string) (sources []engine.Source, err error) {
	// Twenty passages, since those of one document count once.
	found, err := e.Search(ctx, engine.SearchRequest{
		Query: query, K: 20, Mode: req.Mode, Rerank: req.Rerank, Links: req.Mode == "" && !req.Rerank, OnEvent: req.OnEvent,
	})
	if err != nil {
		return nil, err
	}
	for _, hit := range found.Hits {
		sources = append(sources, hit.Source)
	}
	return sources, nil
}
