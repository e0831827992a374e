package engine

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/replies"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

// call is one request's share of the engine: its listener, its meter, and the
// models as the parts of answering see them.
type call struct {
	set     *models.Set
	fits    string // the file of the user's calibrations
	prompts *prompt.Set
	replies replies.Dir
	meter   trace.Meter
	draft   bool // whether it verifies one
	plain   *sync.Once

	listening sync.Mutex // a model that loads in the background reports too
	onEvent   func(Event)
	ended     bool // guarded by listening

	background sync.WaitGroup
	preloaded  func() error                    // waits for the generator
	generator  atomic.Pointer[models.Language] // once it has been used
}

type callKey struct{}

// with runs one call. Its end stops whatever it left running.
func with[R any](ctx context.Context, e *Engine, onEvent func(Event), run func(context.Context, *call) (*R, error)) (*R, error) {
	e.calls.RLock()
	defer e.calls.RUnlock()
	if e.closing.Err() != nil {
		return nil, ErrClosed
	}
	c := &call{set: e.models, fits: e.fits, prompts: e.prompts, replies: e.replies, plain: &e.plain, onEvent: onEvent}
	defer c.end()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.closing, cancel)()
	result, err := run(models.WithProgress(context.WithValue(ctx, callKey{}, c), func(p models.Progress) {
		c.emit(Event{Stage: p.Stage, Subject: p.Model, Done: p.Done, Total: p.Total, Notice: p.Notice})
	}), c)
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (c *call) end() {
	c.background.Wait()
	c.listening.Lock()
	defer c.listening.Unlock()
	c.ended = true
}

func (c *call) emit(event Event) {
	c.listening.Lock()
	defer c.listening.Unlock()
	if c.onEvent != nil && !c.ended {
		c.onEvent(event)
	}
}

// env returns what the parts of answering are given, for work on a view.
func (c *call) env(ctx context.Context, view env.Corpus) env.Env {
	c.sayPlain()
	t := &trace.Trace{Meter: &c.meter, Emit: func(event trace.Event) {
		out := Event{Stage: event.Stage, Notice: event.Notice, Rewrite: event.Rewrite, Done: int64(event.Done), Total: int64(event.Total)}
		if event.Round != nil && c.onEvent != nil {
			out.Step = new(stepOf(ctx, view, event.Round))
		}
		c.emit(out)
	}}
	return env.Env{View: view, Models: c, Trace: t, Prompts: c.prompts, Student: c.set.Adapted(models.Reranker)}
}

// startLoading loads the generator while the caller does other work. With a budget the load
// outlasts the call, or a run of short ones would never get a model.
func (e *Engine) startLoading(ctx context.Context, c *call, budget time.Duration) error {
	if err := e.CheckMemory(); err != nil {
		return err
	} else if budget > 0 {
		go e.Setup(context.Background(), SetupRequest{Load: true, OnEvent: c.emit})
		return nil
	}
	c.preloaded = sync.OnceValue(func() error {
		_, err := c.set.Language(ctx, models.Generator)
		return err
	})
	c.background.Go(func() { c.preloaded() })
	return nil
}

func (c *call) OneModel() bool { return c.set.OneModel() }

func (c *call) SmallGenerator() bool { return c.set.SmallGenerator() }

func (c *call) Language(ctx context.Context, role models.Role) (lm.Model, error) {
	defer c.meterOf(ctx).Enter(trace.Load)()
	if c.preloaded != nil {
		if err := c.preloaded(); err != nil {
			return nil, err
		}
	}
	model, err := c.set.Language(ctx, role)
	if role == models.Generator {
		c.generator.Store(model)
	}
	if err != nil || c.replies == "" {
		return model, err
	}
	hash, err := c.set.Hash(ctx, role, true)
	return replies.Language{Model: model, Dir: c.replies, Name: model.Name + hash + model.Backend}, err
}

func (c *call) Score(ctx context.Context, english bool, pairs []models.Pair) ([]float32, error) {
	if !models.Encoders {
		return scoreByWords(ctx, pairs)
	}
	loaded := c.meterOf(ctx).Enter(trace.Load)
	model, err := c.set.CrossEncoder(ctx, english)
	if loaded(); err != nil {
		return nil, err
	}
	return runSmall(ctx, c, c.set.Spec(models.CrossEncoder, english), pairs, model.Score)
}

func (c *call) Likeness(ctx context.Context, pairs []models.Pair) ([]float32, error) {
	if !models.Encoders {
		return scoreByWords(ctx, pairs)
	}
	loaded := c.meterOf(ctx).Enter(trace.Load)
	model, err := c.set.Embedder(ctx, true)
	if loaded(); err != nil {
		return nil, err
	}
	return runSmall(ctx, c, c.set.Spec(models.Embedder, true), pairs, model.Likeness)
}

func (c *call) Judge(ctx context.Context, english bool, pairs []models.Pair) ([]models.Entailment, error) {
	if !models.Encoders {
		return unjudged(pairs), nil
	}
	loaded := c.meterOf(ctx).Enter(trace.Load)
	model, err := c.set.Judge(ctx, english, c.draft)
	if loaded(); err != nil {
		return nil, err
	}
	return runSmall(ctx, c, c.judgeName(english), pairs, model.Judge)
}

func (c *call) judgeName(english bool) string {
	if name := c.set.DraftJudge(english); c.draft && name != c.set.Spec(models.Judge, english) {
		return name
	}
	return c.set.Name(models.Judge, english)
}

// runSmall runs one of the small models, or takes its kept reply, and charges the work.
func runSmall[R any](ctx context.Context, c *call, model string, pairs []models.Pair, run func(context.Context, []models.Pair) ([]R, models.Usage, error)) ([]R, error) {
	type reply struct {
		Results []R
		Usage   models.Usage
	}
	r, err := replies.Keep(c.replies, model, pairs, func() (r reply, err error) {
		r.Results, r.Usage, err = run(ctx, pairs)
		return r, err
	})
	c.charge(ctx, r.Usage)
	return r.Results, err
}

// meterOf returns the call's meter or, within a fork of its trace, the fork's.
func (c *call) meterOf(ctx context.Context) *trace.Meter { return cmp.Or(trace.MeterOf(ctx), &c.meter) }

func (c *call) charge(ctx context.Context, u models.Usage) {
	c.meterOf(ctx).Charge(lm.Usage{Read: u.Tokens, FLOPs: u.FLOPs})
}
