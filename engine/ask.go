package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gloss/gloss/engine/internal/kind"
	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/engine/internal/strategy"
	"github.com/gloss/gloss/engine/internal/verify"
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
	// Strategy is "gloss", the default, or the baseline "naive".
	Strategy string
	// Effort is "fast" or "normal", the default. Only "gloss" heeds it.
	Effort string
	// Expand has the generator write further queries: "subquestions", "fusion" (several
	// rewrites) or "hyde" (a hypothetical passage); or "none". The default, "auto", does
	// so only when the question alone finds too little.
	Expand string
	// NoReuse computes every prompt whole, to measure what the shared KV cache saves.
	NoReuse bool
	OnEvent func(Event)
}

// Answer is the result of a question, found or not.
type Answer struct {
	Question string `json:"question"`
	// Kind is how the question was taken: "fact", "explanation", "procedure",
	// "summary", "collection" or "keywords". More may be added.
	Kind string `json:"kind"`
	// Answer is the short answer. It is empty unless the verdict is Supported or
	// Unchecked.
	Answer string `json:"answer"`
	// Guess is the best try whatever the verdict. It is for scoring, not for showing.
	Guess string `json:"guess"`
	// Text is what a person reads: the sentences that stand, each followed by the
	// numbers of its Citations, or else a refusal.
	Text string `json:"text"`
	// Verdict is NotFound if no sentence stands.
	Verdict Verdict `json:"verdict"`
	// Support is a probability, or nil if it is unknown.
	Support *float64 `json:"support"`
	// Calibration says what Support rests on. It is nil if the generator checked nothing.
	Calibration *Calibration `json:"calibration,omitempty"`
	// Candidates counts the documents that the question may mean, if they were made from
	// one template and it names none of them. Citations holds the first few.
	Candidates int `json:"candidates,omitempty"`
	// Sentences holds all that the generator wrote, the failed ones too.
	Sentences []Sentence `json:"sentences"`
	Citations []Citation `json:"citations"`
	Steps     []Step     `json:"steps"`
	Cost      Cost       `json:"cost"`
	Coverage  Coverage   `json:"coverage"`
	// Unread counts the files in scope that were skipped, or read only in part.
	Unread int `json:"unread"`
	// Model is the generator's name, and Backend says where it ran.
	Model   string `json:"model"`
	Backend string `json:"backend"`
}

// Coverage says how much of the scope was read for an answer.
type Coverage struct {
	PassagesRead  int `json:"passages_read"`
	Passages      int `json:"passages"`
	DocumentsRead int `json:"documents_read"`
	Documents     int `json:"documents"`
}

// Validate returns the error that Ask would give for a malformed request.
func (r AskRequest) Validate() error {
	if _, err := strategy.Find(r.Strategy, r.Effort); err != nil {
		return invalidError{err}
	}
	return cmp.Or(checkExpansion(r.Expand), checkQuery("question", r.Question))
}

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
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*Answer, error) { return c.ask(ctx, e.view(req.Scope), req) })
}

func (c *call) ask(ctx context.Context, view *index.View, req AskRequest) (*Answer, error) {
	started := time.Now()
	status, err := statusOf(ctx, view)
	if err != nil || status.empty {
		return nil, cmp.Or(err, index.ErrEmpty)
	}
	run, outcome := c.run(ctx, view, strings.TrimSpace(req.Question)), step.Outcome{}
	run.Expand = cmp.Or(req.Expand, step.ExpandAuto)
	if run.Fresh, run.Kind = req.NoReuse, kind.Of(run.Question); req.Strategy == "naive" {
		run.Kind = kind.Fact
	}
	// Loading may mean a download of gigabytes, so there must be something to read.
	if status.Totals.Passages > 0 {
		if run.Kind != kind.Keywords {
			c.preload(ctx)
		}
		answer, _ := strategy.Find(req.Strategy, req.Effort)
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
	a.frame(run.Ambiguous)
	if c.generator != nil {
		a.Model, a.Backend = c.generator.Name, c.generator.Backend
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

func answerOf(ctx context.Context, run *step.Run, outcome step.Outcome) *Answer {
	best := outcome.Best()
	a := &Answer{
		Question: run.Question, Kind: string(run.Kind), Guess: outcome.Guess, Verdict: Verdict(best.Verdict), Support: known(best.Support),
		Sentences: []Sentence{}, Citations: []Citation{}, Steps: []Step{},
	}
	for _, round := range run.Rounds {
		a.Steps = append(a.Steps, stepOf(ctx, run.View, round))
	}
	if len(a.Steps) > 0 {
		a.Steps[0].Expansions = run.Queries
	}
	if a.Candidates = run.Candidates; outcome.Fit != nil {
		a.Calibration = new(calibrationOf(*outcome.Fit))
	}
	var shown []string
	for _, s := range outcome.Sentences {
		sentence := sentenceOf(ctx, run.View, s)
		a.Sentences = append(a.Sentences, sentence)
		if sentence.Verdict == a.Verdict && (a.Verdict == Supported || a.Verdict == Unchecked) {
			shown = append(shown, a.cite(sentence))
		}
	}
	if a.Text = strings.Join(shown, " "); run.Kind == kind.Summary {
		a.Text = strings.Join(shown, "\n")
	}
	switch {
	case len(shown) == 0:
	case len(shown) < len(a.Sentences) && verify.Overlap(a.Guess, a.Text) < 1:
		a.Answer = a.Text // the short answer came from a sentence that failed
	default:
		a.Answer = a.Guess
	}
	for _, aside := range outcome.Asides {
		c := citationOf(ctx, run.View, aside.Citation)
		c.Relation = aside.Relation
		a.Citations = append(a.Citations, c)
	}
	return a
}

// cite adds a sentence's citations to the answer's, and returns the sentence with
// their numbers.
func (a *Answer) cite(s Sentence) string {
	marks := ""
	for _, c := range s.Citations {
		i := slices.IndexFunc(a.Citations, func(other Citation) bool { return reflect.DeepEqual(c, other) })
		if i < 0 {
			i, a.Citations = len(a.Citations), append(a.Citations, c)
		}
		marks += fmt.Sprintf("[%d]", i+1)
	}
	return strings.TrimSpace(s.Text + " " + marks)
}
