// Package bench measures Gloss: how right its answers are, and how fast. Every
// answer goes through package engine, which is the only supported Go API.
package bench

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gloss/gloss/bench/internal/dataset"
	"github.com/gloss/gloss/engine"
)

// Settings decide an evaluation's results. A run resumes only with the same ones.
type Settings struct {
	Questions string `json:"questions"` // the file
	Strategy  string `json:"strategy"`
	Effort    string `json:"effort"`
	Expand    string `json:"expand"`
	// Retrieval only ranks passages: as Ask does, or as Search does if Mode or
	// Rerank is set.
	Retrieval bool   `json:"retrieval"`
	Mode      string `json:"mode"`
	Rerank    bool   `json:"rerank"`
	// OwnContext lets each question see only the documents of its context_ids.
	OwnContext bool `json:"own_context"`
	// Engine describes the index and the models.
	Engine map[string]string `json:"engine"`
}

// EvalRequest is an evaluation.
type EvalRequest struct {
	Settings
	// Skip and N choose the questions. N of 0 means all the rest.
	Skip, N int
	// Parallel is how many are asked at once.
	Parallel int
	// Dir keeps settings.json and results.jsonl. If it is empty, they are kept in
	// the user's cache folder until the run is complete.
	Dir     string
	OnEvent func(engine.Event)
	// OnResult is called after each question that this run answers.
	OnResult func(r Result, done, total int)
}

// Eval answers the questions that the run's folder has no result for, and sums
// up all that were asked for.
func Eval(ctx context.Context, e *engine.Engine, req EvalRequest) (*Summary, error) {
	questions, err := chooseQuestions(req.Questions, req.Skip, req.N)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(questions, func(q dataset.Question) bool { return len(q.Context) == 0 }); req.OwnContext && i >= 0 {
		return nil, fmt.Errorf("%s: question %s has no context_ids, which --own-context needs", req.Questions, questions[i].ID)
	}
	if req.Questions, err = filepath.Abs(req.Questions); err != nil {
		return nil, err
	}
	log, err := openLog(req.Dir, req.Settings)
	if err != nil {
		return nil, err
	}
	defer log.close()
	results, err := req.fill(ctx, e, questions, log)
	if err != nil {
		return nil, err
	}
	summary := summarise(results)
	return summary, log.finish(summary)
}

// fill returns a result for each question, and asks those that the log lacks.
func (req EvalRequest) fill(ctx context.Context, e *engine.Engine, questions []dataset.Question, log *runLog) ([]Result, error) {
	results, done := make([]Result, len(questions)), 0
	var mu sync.Mutex // guards done, the log and the listeners
	listener := req.OnEvent
	req.OnEvent = func(event engine.Event) {
		mu.Lock()
		defer mu.Unlock()
		listener(event)
	}
	var open []int
	for i, q := range questions {
		if r, kept := log.results[q.ID]; kept && r.Question == q.Text && slices.Equal(r.Answers, q.Answers) {
			results[i], done = r, done+1
		} else {
			open = append(open, i)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(req.Parallel, 1))
	for _, i := range open {
		group.Go(func() (err error) {
			if results[i], err = req.evaluate(ctx, e, questions[i]); err != nil {
				return fmt.Errorf("question %s: %w", questions[i].ID, err)
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			req.OnResult(results[i], done, len(questions))
			return log.add(results[i])
		})
	}
	return results, group.Wait()
}

func chooseQuestions(path string, skip, n int) ([]dataset.Question, error) {
	questions, err := dataset.Read(path)
	if err != nil {
		return nil, err
	}
	return choose(path, questions, skip, n)
}

// choose returns n of a file's records, or with 0 all, after the first skip.
func choose[T any](path string, records []T, skip, n int) ([]T, error) {
	if skip >= len(records) {
		return nil, fmt.Errorf("%s has only %d records, so none is left after skipping %d", path, len(records), skip)
	}
	records = records[skip:]
	return records[:min(cmp.Or(n, len(records)), len(records))], nil
}

func (req EvalRequest) evaluate(ctx context.Context, e *engine.Engine, q dataset.Question) (Result, error) {
	var scope engine.Scope
	if req.OwnContext {
		scope.IDs = q.Context
	}
	if !req.Retrieval {
		return answer(ctx, e, engine.AskRequest{Scope: scope, Strategy: req.Strategy, Effort: req.Effort, Expand: req.Expand, OnEvent: req.OnEvent}, q)
	}
	// Twenty passages, since those of one document count once.
	return retrieve(ctx, e, engine.SearchRequest{Scope: scope, K: 20, Mode: req.Mode, Rerank: req.Rerank, Expand: req.Expand, Links: req.Mode == "" && !req.Rerank, OnEvent: req.OnEvent}, q)
}
