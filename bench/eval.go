// Package bench measures Gloss: how right its answers are, and how fast. Every
// answer goes through package engine, which is the only supported Go API.
package bench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gloss/gloss/bench/internal/dataset"
	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/state"
)

// EvalRequest is an evaluation.
type EvalRequest struct {
	Settings
	// Options.Parallel is also how many questions are asked at once.
	Options engine.Options
	// Skip and N choose the questions, before any Shard. N of 0 means all the rest.
	Skip, N int
	// Types, if set, keeps only the questions of those types, after Skip and before N.
	Types []string
	// Right names the rule for a right answer. By default the file's folder decides it.
	Right string
	// Timeout, if not 0, is what one question may take.
	Timeout time.Duration
	// Dir keeps settings.json and results.jsonl. If it is empty, they are kept in
	// the user's cache folder until the run is complete.
	Dir     string
	OnEvent func(engine.Event)
	// OnResult is called after each question that this run answers.
	OnResult func(r Result, done, total int)
}

// evaluation is a request under way.
type evaluation struct {
	EvalRequest
	engine    *engine.Engine
	state     state.Folder // of the index that was named
	questions []dataset.Question
	rule      dataset.Rule
	documents []engine.Entry // for the oracle and OwnContext
}

// Eval answers the questions that the run's folder has no answer for, and sums
// up all that were asked for.
func Eval(ctx context.Context, req EvalRequest) (_ *Summary, err error) {
	v := &evaluation{EvalRequest: req}
	v.Index = cmp.Or(req.Options.Index, os.Getenv("GLOSS_INDEX"))
	if v.rule = cmp.Or(dataset.Rule(req.Right), dataset.RuleFor(req.Questions)); !slices.Contains(dataset.Rules, v.rule) {
		return nil, fmt.Errorf("%w: %q is no rule for a right answer: use f1, label, words or characters", engine.ErrInvalid, req.Right)
	}
	if v.questions, err = chooseQuestions(req.Questions, req.Skip, req.N, req.Types...); err != nil {
		return nil, err
	}
	done, err := v.open(ctx)
	if done != nil {
		defer done()
	}
	if err != nil {
		return nil, err
	}
	if err := v.describe(ctx); err != nil {
		return nil, err
	}
	log, err := openLog(req.Dir, v.state, v.Settings)
	if err != nil {
		return nil, err
	}
	defer log.close()
	results, err := v.fill(ctx, log)
	if err != nil {
		return nil, err
	}
	summary := summarise(results)
	return summary, log.finish(summary)
}

// describe completes the settings. It loads the models, so that a missing one ends the run
// at once, and no question's time includes that.
func (v *evaluation) describe(ctx context.Context) error {
	setup, err := v.engine.Setup(ctx, engine.SetupRequest{Load: !v.Retrieval || v.Strategy == "verbal-r3", OnEvent: v.OnEvent})
	if err != nil {
		return err
	}
	content, err := os.ReadFile(v.Questions)
	if err != nil {
		return err
	}
	v.Setup, v.QuestionsHash, v.Without = *setup, fmt.Sprintf("%.16x", sha256.Sum256(content)), slices.Compact(slices.Sorted(slices.Values(v.Without)))
	v.Questions, err = filepath.Abs(v.Questions)
	return err
}

// fill returns a result for each of the shard's questions, and asks those that the log
// lacks or that failed.
func (v *evaluation) fill(ctx context.Context, log *runLog) (results []Result, _ error) {
	var mu sync.Mutex // guards results, the log and the listeners
	listener := v.OnEvent
	v.OnEvent = func(event engine.Event) {
		mu.Lock()
		defer mu.Unlock()
		listener(event)
	}
	var open []int
	for i, q := range v.questions {
		if !v.Shard.holds(q.Place - 1) {
			continue
		}
		if r, kept := log.results[q.ID]; kept && r.Error == "" {
			if r.mark(v.rule, q); !slices.Equal(r.Right, log.results[q.ID].Right) {
				if err := log.add(r); err != nil {
					return nil, err
				}
			}
			results = append(results, r)
		} else {
			open = append(open, i)
		}
	}
	total := len(results) + len(open)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(v.Options.Parallel, 1))
	for _, i := range open {
		group.Go(func() error {
			r, err := v.evaluate(ctx, v.questions[i])
			if err != nil {
				return err
			}
			r.Place, r.Crowded = v.questions[i].Place, v.Options.Parallel > 1
			mu.Lock()
			defer mu.Unlock()
			results = append(results, r)
			v.OnResult(r, len(results), total)
			return log.add(r)
		})
	}
	err := group.Wait()
	return results, err
}

func chooseQuestions(path string, skip, n int, types ...string) ([]dataset.Question, error) {
	questions, err := dataset.Read(path)
	if err == nil {
		questions, err = choose(path, questions, skip, 0)
	}
	if err != nil {
		return nil, err
	}
	questions = slices.DeleteFunc(questions, func(q dataset.Question) bool { return types != nil && !slices.Contains(types, q.Type) })
	if len(questions) == 0 {
		return nil, fmt.Errorf("%s has no question whose type is %s", path, strings.Join(types, " or "))
	}
	return choose(path, questions, 0, n)
}

// choose returns n of a file's records, or with 0 all, after the first skip.
func choose[T any](path string, records []T, skip, n int) ([]T, error) {
	if skip >= len(records) {
		return nil, fmt.Errorf("%s has only %d records, so none is left after skipping %d", path, len(records), skip)
	}
	records = records[skip:]
	return records[:min(cmp.Or(n, len(records)), len(records))], nil
}

// evaluate puts what went wrong with a question in its result. Only the end of ctx is an error.
func (v *evaluation) evaluate(ctx context.Context, q dataset.Question) (r Result, err error) {
	limited, cancel := ctx, func() {}
	if v.Timeout > 0 {
		limited, cancel = context.WithTimeout(ctx, v.Timeout)
	}
	defer cancel()
	if v.Retrieval {
		// Twenty passages, since those of one document count once.
		r, err = retrieve(limited, v.engine, engine.SearchRequest{
			Scope: v.scope(q), K: 20, Mode: v.Mode, Rerank: v.Rerank, Expand: v.Expand, Without: v.Without, OnEvent: v.OnEvent,
			Links: v.Mode == "" && !v.Rerank, Verbal: v.Strategy == "verbal-r3",
		}, q)
	} else {
		req := v.Ask(q.Text)
		req.Scope, req.OnEvent = v.scope(q), v.OnEvent
		r, err = answer(limited, v.engine, req, q, v.rule)
	}
	if err != nil && limited.Err() != nil {
		r.Error = fmt.Sprintf("it took more than %v", v.Timeout)
	} else if r.Answer != nil && len(q.Answers) > 0 {
		if r.Reward, err = v.engine.Reward(ctx, engine.RewardRequest{Question: q.Text, Note: lastNote(r.Answer), Answer: r.Answer.Guess, GoldenAnswers: q.Answers}); err != nil {
			v.OnEvent(engine.Event{Notice: fmt.Sprintf("question %s has no reward: %v", q.ID, err)})
		}
	}
	return r, ctx.Err()
}
