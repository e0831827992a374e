package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gloss/gloss/engine/internal/answer"
	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/trace"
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
	// Annotate has the verbal reranker say how each kept passage bears on the question, after
	// the answer. It takes about as long again.
	Annotate bool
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
		case !slices.Contains(trace.Optional, stage):
			return invalid("%q is no stage that can be left out: use %s", stage, strings.Join(trace.Optional, ", "))
		case !r.isDefault():
			return invalid("stages can be left out only of the strategy gloss")
		case stage == trace.Rerank && r.Effort == "deep":
			return invalid("the effort deep cannot do without the reranker, whose scores guide it")
		}
	}
	return cmp.Or(checkExpansion(r.Expand), checkQuery("question", r.Question))
}

func checkExpansion(name string) error {
	if name != "" && !slices.Contains(gather.Expansions, name) {
		return invalid("unknown expansion %q: use one of %s", name, strings.Join(gather.Expansions, ", "))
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

func (e *Engine) ask(ctx context.Context, c *call, corpus env.Corpus, req AskRequest) (_ *Answer, err error) {
	started, status, out := time.Now(), &Status{}, outcome.Outcome{}
	if view, ok := corpus.(*index.View); ok && req.Strategy != closedBook {
		if status, err = statusOf(ctx, view); err != nil || status.empty {
			return nil, cmp.Or(err, index.ErrEmpty)
		}
		out.Empty = status.Totals.Passages == 0
	}
	a, en := &Answer{Question: strings.TrimSpace(req.Question), Steps: []Step{}}, c.env(ctx, corpus)
	if en.Fresh, en.Without, en.Seed, en.Realm = req.NoReuse, req.Without, req.Seed, req.Scope.realm(); req.Budget > 0 {
		en.Trace.Deadline = started.Add(req.Budget)
	}
	// Loading may mean a download of gigabytes, so there must be something to read.
	if !out.Empty {
		out, err = answer.InTime(ctx, en.Trace, func(ctx context.Context) (outcome.Outcome, error) { return e.answer(ctx, c, en, req, a) })
	}
	if errors.Is(err, lm.ErrTooLong) {
		return nil, invalidError{err}
	}
	if err != nil {
		return nil, err
	}
	for _, round := range en.Trace.Rounds {
		a.Steps = append(a.Steps, stepOf(ctx, corpus, round))
	}
	a.Unread, a.Coverage.Passages, a.Coverage.Documents = status.Totals.Partial+status.Totals.Skipped, status.Totals.Passages, status.Totals.Documents
	a.Coverage.PassagesRead, a.Coverage.DocumentsRead = en.Trace.Coverage()
	a.render(ctx, corpus, out)
	if generator := c.generator.Load(); generator != nil {
		a.Model, a.Backend = generator.Name, generator.Backend
	}
	a.Cost = costOf(&c.meter, time.Since(started))
	return a, ctx.Err()
}

// answer runs the request's strategy, and sets a's Rewrite if the history changes the question.
func (e *Engine) answer(ctx context.Context, c *call, en env.Env, req AskRequest, a *Answer) (outcome.Outcome, error) {
	if err := e.startLoading(ctx, c, req.Budget); err != nil {
		return outcome.Outcome{}, err
	}
	var history []prompt.Exchange
	for _, turn := range req.History {
		history = append(history, prompt.Exchange(turn))
	}
	question, err := plan.FollowUp(ctx, en, a.Question, history)
	if err != nil {
		return outcome.Outcome{}, err
	} else if question != a.Question {
		a.Rewrite = question
	}
	strategy, _ := req.strategy()
	return strategy(ctx, en, question)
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
