package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gloss/gloss/engine/internal/kind"
	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/engine/internal/strategy"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/text"
)

// MaxQuestion is the most characters in a question or a search query.
const MaxQuestion = 4000

// AskRequest is a question.
type AskRequest struct {
	Question string
	Scope    Scope
	// Strategy is "gloss", the default, or one that checks nothing: the baseline "naive", or
	// a paper's "search-r1", "verbal-r3" or "evinote". For evaluations, "closed-book"
	// answers from the model's memory, and "oracle" reads a Scope that is all evidence.
	Strategy string
	// Effort is "fast", "normal", the default, or "deep". "gloss" heeds all three, and
	// "verbal-r3" the last.
	Effort string
	// Scaling is how "deep" spends its five answers: "guided" by relevance, the default;
	// "merged", which only searches identical queries once; or a plain "vote".
	Scaling string
	// Seed decides what "deep" samples.
	Seed uint32
	// Without leaves stages out of "gloss", to measure what each buys: "shortlist", or its
	// parts "links" and "prune"; "expand", "rerank", "note", "judge" and "rewrite".
	Without []string
	// Expand has the generator write further queries: "subquestions", "fusion" (several
	// rewrites) or "hyde" (a hypothetical passage); or "none". The default, "auto", does
	// so only when the question alone finds too little.
	Expand string
	// NoReuse computes every prompt whole, to measure what the shared KV cache saves.
	NoReuse bool
	OnEvent func(Event)
}

// Validate returns the error that Ask would give for a malformed request.
func (r AskRequest) Validate() error {
	if _, err := r.strategy(); err != nil {
		return invalidError{err}
	}
	for _, stage := range r.Without {
		switch {
		case !slices.Contains(step.Optional, stage):
			return invalid("%q is no stage that can be left out: use %s", stage, strings.Join(step.Optional, ", "))
		case !r.isDefault():
			return invalid("stages can be left out only of the strategy gloss")
		case stage == step.StageRerank && r.Effort == "deep":
			return invalid("the effort deep cannot do without the reranker, whose scores guide it")
		}
	}
	return cmp.Or(checkExpansion(r.Expand), checkQuery("question", r.Question))
}

func (r AskRequest) strategy() (strategy.Strategy, error) {
	return strategy.Find(strategy.Choice{Name: r.Strategy, Effort: r.Effort, Scaling: r.Scaling})
}

func (r AskRequest) isDefault() bool { return r.Strategy == "" || r.Strategy == strategy.Default }

func checkExpansion(name string) error {
	if name != "" && !slices.Contains(step.Expansions, name) {
		return invalid("unknown expansion %q: use one of %s", name, strings.Join(step.Expansions, ", "))
	}
	return nil
}

// Ask answers a question from the documents in its scope.
func (e *Engine) Ask(ctx context.Context, req AskRequest) (*Answer, error) {
	if err := req.Validate(); err != nil {
		return nil, err
	}
	corpus, err := e.corpus(req.Scope)
	if err != nil {
		return nil, err
	}
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*Answer, error) { return c.ask(ctx, corpus, req) })
}

func (c *call) ask(ctx context.Context, corpus step.Corpus, req AskRequest) (_ *Answer, err error) {
	started, status, empty := time.Now(), &Status{}, false
	if view, ok := corpus.(*index.View); ok && req.Strategy != strategy.ClosedBook {
		if status, err = statusOf(ctx, view); err != nil || status.empty {
			return nil, cmp.Or(err, index.ErrEmpty)
		}
		empty = status.Totals.Passages == 0
	}
	run, outcome := c.run(ctx, corpus, strings.TrimSpace(req.Question)), step.Outcome{}
	run.Expand, run.Fresh, run.Without, run.Seed = cmp.Or(req.Expand, step.ExpandAuto), req.NoReuse, req.Without, req.Seed
	if run.Kind = kind.Fact; req.isDefault() {
		run.Kind = kind.Of(run.Question)
	}
	// Loading may mean a download of gigabytes, so there must be something to read.
	if !empty {
		if run.Kind != kind.Keywords {
			c.preload(ctx)
		}
		answer, _ := req.strategy()
		outcome, err = answer(ctx, run)
	}
	if errors.Is(err, lm.ErrTooLong) {
		return nil, invalidError{err}
	}
	if err != nil {
		return nil, err
	}
	a := answerOf(ctx, run, outcome)
	a.Unread, a.Coverage.Passages, a.Coverage.Documents = status.Totals.Partial+status.Totals.Skipped, status.Totals.Passages, status.Totals.Documents
	a.Coverage.PassagesRead, a.Coverage.DocumentsRead = run.Coverage()
	a.frame(empty, run.Ambiguous)
	if generator := c.generator.Load(); generator != nil {
		a.Model, a.Backend = generator.Name, generator.Backend
	}
	a.Cost = costOf(&c.meter, time.Since(started))
	return a, ctx.Err()
}

func checkQuery(what, s string) error {
	if n := utf8.RuneCountInString(s); n > MaxQuestion {
		return invalid("the %s has %d characters, and the limit is %d: shorten it, or check a long text with `gloss verify`", what, n, MaxQuestion)
	}
	if !utf8.ValidString(s) {
		return invalid("the %s is not UTF-8 text: check the terminal's encoding", what)
	}
	if len(text.Words(s)) == 0 {
		return invalid("the %s is empty: put it in quotes, as in \"Who services the pump?\"", what)
	}
	return nil
}
