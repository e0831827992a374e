package engine

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

// call is one request's share of the engine: its listener, its meter, and the
// models as the steps see them.
type call struct {
	set     *models.Set
	fits    string // the file of the user's calibrations
	prompts *prompt.Set
	meter   step.Meter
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
	c := &call{set: e.models, fits: e.fits, prompts: e.prompts, plain: &e.plain, onEvent: onEvent}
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

// run returns the steps' state for a question on a view.
func (c *call) run(ctx context.Context, view step.Corpus, question string) *step.Run {
	c.sayPlain()
	return &step.Run{Question: question, View: view, Models: c, Meter: &c.meter, Prompts: c.prompts, Student: c.set.Adapted(models.Reranker), Emit: func(event step.Event) {
		out := Event{Stage: event.Stage, Notice: event.Notice, Done: int64(event.Done), Total: int64(event.Total)}
		if event.Round != nil && c.onEvent != nil {
			s := stepOf(ctx, view, event.Round)
			out.Step = &s
		}
		c.emit(out)
	}}
}

// preload starts to load the generator while the caller does other work.
func (c *call) preload(ctx context.Context) {
	c.preloaded = sync.OnceValue(func() error {
		_, err := c.set.Language(ctx, models.Generator)
		return err
	})
	c.background.Go(func() { c.preloaded() })
}

// keepLoading is preload for a call with a deadline. The load outlasts the call, or a run
// of short ones would never get a model.
func (e *Engine) keepLoading(c *call) {
	go e.Setup(context.Background(), SetupRequest{Load: true, OnEvent: c.emit})
}

func (c *call) OneModel() bool { return c.set.OneModel() }

func (c *call) Language(ctx context.Context, role models.Role) (lm.Model, error) {
	defer c.meterOf(ctx).Enter(step.StageLoad)()
	if c.preloaded != nil {
		if err := c.preloaded(); err != nil {
			return nil, err
		}
	}
	model, err := c.set.Language(ctx, role)
	if role == models.Generator {
		c.generator.Store(model)
	}
	return model, err
}

func (c *call) Score(ctx context.Context, english bool, pairs []models.Pair) ([]float32, error) {
	if !models.Encoders {
		return scoreByWords(ctx, pairs)
	}
	loaded := c.meterOf(ctx).Enter(step.StageLoad)
	model, err := c.set.CrossEncoder(ctx, english)
	if loaded(); err != nil {
		return nil, err
	}
	scores, usage, err := model.Score(ctx, pairs)
	c.charge(ctx, usage)
	return scores, err
}

func (c *call) Judge(ctx context.Context, english bool, pairs []models.Pair) ([]models.Entailment, error) {
	if !models.Encoders {
		return unjudged(pairs), nil
	}
	loaded := c.meterOf(ctx).Enter(step.StageLoad)
	model, err := c.set.Judge(ctx, english, c.draft)
	if loaded(); err != nil {
		return nil, err
	}
	results, usage, err := model.Judge(ctx, pairs)
	c.charge(ctx, usage)
	return results, err
}

// meterOf returns the call's meter or, within a fork of its run, the fork's.
func (c *call) meterOf(ctx context.Context) *step.Meter { return cmp.Or(step.MeterOf(ctx), &c.meter) }

func (c *call) charge(ctx context.Context, u models.Usage) {
	c.meterOf(ctx).Charge(lm.Usage{Read: u.Tokens, FLOPs: u.FLOPs})
}
