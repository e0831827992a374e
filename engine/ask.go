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
	"github.com/gloss/gloss/engine/internal/prompt"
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
	// History is the conversation so far, oldest first. The question is rewritten from its
	// last three turns, which are never evidence.
	History []Turn
	// Budget, if set, fits the work to that time. When it runs out, the answer is the
	// likeliest passages, Unchecked.
	Budget time.Duration
	// Strategy is "gloss", the default, or one that checks nothing: the baseline "naive", or
	// a paper's "search-r1", "verbal-r3" or "evinote". For evaluations, "closed-book"
	// answers from the model's memory, and "oracle" reads a Scope that is all evidence.
	Strategy string
	// Effort is "fast", "normal" or "deep"; see Options.DefaultEffort. "gloss" heeds all
	// three, and "verbal-r3" the last.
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

// Turn is an earlier question, in its Rewrite if it had one, and the Text of its answer.
type Turn struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// Validate returns the error that Ask would give for a malformed request.
func (r AskRequest) Validate() error {
	if _, err := r.strategy(); err != nil {
		return invalidError{err}
	}
	if r.Budget < 0 {
		return invalid("the budget is %v: give a time such as 20s", r.Budget)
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
	req.Effort = cmp.Or(req.Effort, e.effort)
	corpus, err := e.corpus(req.Scope)
	if err != nil {
		return nil, err
	}
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*Answer, error) { return e.ask(ctx, c, corpus, req) })
}

func (e *Engine) ask(ctx context.Context, c *call, corpus step.Corpus, req AskRequest) (_ *Answer, err error) {
	started, status, empty := time.Now(), &Status{}, false
	if view, ok := corpus.(*index.View); ok && req.Strategy != strategy.ClosedBook {
		if status, err = statusOf(ctx, view); err != nil || status.empty {
			return nil, cmp.Or(err, index.ErrEmpty)
		}
		empty = status.Totals.Passages == 0
	}
	asked := strings.TrimSpace(req.Question)
	run, outcome, late := c.run(ctx, corpus, asked), step.Outcome{}, false
	run.Expand, run.Fresh, run.Without, run.Seed = cmp.Or(req.Expand, step.ExpandAuto), req.NoReuse, req.Without, req.Seed
	if run.Realm, run.Kind = req.Scope.realm(), req.kind(asked); req.Budget > 0 {
		run.Deadline = started.Add(req.Budget)
	}
	// Loading may mean a download of gigabytes, so there must be something to read.
	if !empty {
		outcome, late, err = run.InTime(ctx, func(ctx context.Context) (step.Outcome, error) { return e.answer(ctx, c, run, req) })
	}
	if errors.Is(err, lm.ErrTooLong) {
		return nil, invalidError{err}
	}
	if err != nil {
		return nil, err
	}
	a := answerOf(ctx, run, outcome)
	if a.Question, a.OutOfTime = asked, late; run.Question != asked {
		a.Rewrite = run.Question
	}
	a.Unread, a.Coverage.Passages, a.Coverage.Documents = status.Totals.Partial+status.Totals.Skipped, status.Totals.Passages, status.Totals.Documents
	a.Coverage.PassagesRead, a.Coverage.DocumentsRead = run.Coverage()
	a.frame(empty, run.Ambiguous)
	if generator := c.generator.Load(); generator != nil {
		a.Model, a.Backend = generator.Name, generator.Backend
	}
	a.Cost = costOf(&c.meter, time.Since(started))
	return a, ctx.Err()
}

func (r AskRequest) kind(question string) kind.Kind {
	if r.isDefault() {
		return kind.Of(question)
	}
	return kind.Fact
}

// answer runs the request's strategy.
func (e *Engine) answer(ctx context.Context, c *call, run *step.Run, req AskRequest) (step.Outcome, error) {
	if run.Kind != kind.Keywords || len(req.History) > 0 {
		if err := e.CheckMemory(); err != nil {
			return step.Outcome{}, err
		} else if req.Budget > 0 {
			e.keepLoading(c)
		} else {
			c.preload(ctx)
		}
	}
	var history []prompt.Exchange
	for _, turn := range req.History {
		history = append(history, prompt.Exchange(turn))
	}
	if changed, err := run.FollowUp(ctx, history); err != nil {
		return step.Outcome{}, err
	} else if changed {
		run.Kind = req.kind(run.Question)
		c.emit(Event{Stage: step.StageFollowUp, Rewrite: run.Question})
	}
	answer, _ := req.strategy()
	return answer(ctx, run)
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
