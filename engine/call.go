package engine

import (
	"context"
	"sync"

	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

// call is one request's share of the engine: its listener, its meter, and the
// models as the steps see them.
type call struct {
	set   *models.Set
	meter step.Meter

	listening sync.Mutex // a model that loads in the background reports too
	onEvent   func(Event)

	background sync.WaitGroup
	preloaded  func() error     // waits for the generator
	generator  *models.Language // once it has been used
}

type callKey struct{}

// begin starts a call. The caller must call end, which stops whatever the call
// left running.
func (e *Engine) begin(ctx context.Context, onEvent func(Event)) (_ context.Context, c *call, end func(), err error) {
	e.calls.RLock()
	if e.closing.Err() != nil {
		e.calls.RUnlock()
		return nil, nil, nil, ErrClosed
	}
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(e.closing, cancel)
	c = &call{set: e.models, onEvent: onEvent}
	ctx = models.WithProgress(context.WithValue(ctx, callKey{}, c), func(p models.Progress) {
		c.emit(Event{Stage: p.Stage, Subject: p.Model, Done: p.Done, Total: p.Total, Notice: p.Notice})
	})
	return ctx, c, func() {
		stop()
		cancel()
		c.background.Wait()
		e.calls.RUnlock()
	}, nil
}

func (c *call) emit(event Event) {
	if c.onEvent != nil {
		c.listening.Lock()
		defer c.listening.Unlock()
		c.onEvent(event)
	}
}

// run returns the steps' state for a question on a view.
func (c *call) run(ctx context.Context, view *index.View, question string) *step.Run {
	return &step.Run{Question: question, View: view, Models: c, Meter: &c.meter, Emit: func(event step.Event) {
		out := Event{Stage: event.Stage, Notice: event.Notice}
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

func (c *call) OneModel() bool { return c.set.OneModel() }

func (c *call) Language(ctx context.Context, role models.Role) (lm.Model, error) {
	defer c.meter.Enter(step.StageLoad)()
	if err := c.preloaded(); err != nil {
		return nil, err
	}
	model, err := c.set.Language(ctx, role)
	if role == models.Generator {
		c.generator = model
	}
	return model, err
}

func (c *call) Score(ctx context.Context, english bool, pairs []models.Pair) ([]float32, error) {
	loaded := c.meter.Enter(step.StageLoad)
	model, err := c.set.CrossEncoder(ctx, english)
	if loaded(); err != nil {
		return nil, err
	}
	scores, usage, err := model.Score(ctx, pairs)
	c.charge(usage)
	return scores, err
}

func (c *call) Judge(ctx context.Context, english bool, pairs []models.Pair) ([]models.Entailment, error) {
	loaded := c.meter.Enter(step.StageLoad)
	model, err := c.set.Judge(ctx, english)
	if loaded(); err != nil {
		return nil, err
	}
	results, usage, err := model.Judge(ctx, pairs)
	c.charge(usage)
	return results, err
}

func (c *call) charge(u models.Usage) { c.meter.Charge(lm.Usage{Read: u.Tokens, FLOPs: u.FLOPs}) }

// embedder is the index's embedder. It charges the call whose context it is given.
type embedder struct {
	set         *models.Set
	fingerprint string
}

func (e embedder) Fingerprint() string { return e.fingerprint }

func (e embedder) Count(ctx context.Context, text string) (tokens, limit int, err error) {
	model, err := e.set.Embedder(ctx, true)
	if err != nil {
		return 0, 0, err
	}
	tokens, limit = model.Count(text)
	return tokens, limit, nil
}

func (e embedder) Embed(ctx context.Context, texts []string, query bool) ([][]float32, error) {
	c := ctx.Value(callKey{}).(*call)
	loaded := c.meter.Enter(step.StageLoad)
	model, err := e.set.Embedder(ctx, true)
	if loaded(); err != nil {
		return nil, err
	}
	vectors, usage, err := model.Embed(ctx, texts, query)
	c.charge(usage)
	return vectors, err
}
