// Package step holds the steps of answering a question. The program drives the
// loop, and a model fills in one short step at a time; package strategy puts
// the steps in order.
package step

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gloss/gloss/engine/internal/calibration"
	"github.com/gloss/gloss/engine/internal/kind"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

// Models runs the models of a question, loading each when it is first asked for,
// and charges the small ones' work to the run's Meter.
type Models interface {
	Language(context.Context, models.Role) (lm.Model, error)
	// OneModel reports whether the generator is also the reranker.
	OneModel() bool
	// Score is the cross-encoder, and Judge the entailment model, for English
	// text or for other text.
	Score(ctx context.Context, english bool, pairs []models.Pair) ([]float32, error)
	Judge(ctx context.Context, english bool, pairs []models.Pair) ([]models.Entailment, error)
	// Calibration weighs the checks of the generator and that judge.
	Calibration(english bool) (calibration.Fit, error)
}

// Corpus is where passages come from: an index's View, which documents these methods, or
// a retrieval server.
type Corpus interface {
	Search(context.Context, index.Query) ([]index.Hit, error)
	Named(ctx context.Context, text string) ([]index.Passage, error)
	Around(ctx context.Context, p index.Passage, reach int) (before, after []index.Passage, err error)
	Widen(ctx context.Context, p index.Passage, start, end int) (index.Passage, error)
	PassagesOf(ctx context.Context, document int64) ([]index.Passage, error)
	List(context.Context) ([]index.Entry, error)
	Sources(ctx context.Context, p index.Passage, start, end int) ([]index.Source, error)
}

// Run is the state of one question. Its methods are the steps, and one
// goroutine calls them.
type Run struct {
	Question string
	Kind     kind.Kind
	View     Corpus
	Models   Models
	Meter    *Meter
	Emit     func(Event)
	Prompts  *prompt.Set
	// Student says that the reranker was trained on what Distill writes.
	Student bool
	// Without lists the Optional stages that are left out.
	Without []string
	// Seed decides what is sampled.
	Seed uint32
	// Fresh turns the sharing of the KV cache off, to measure what it saves.
	Fresh bool
	// Realm keeps the KV cache of this run's text from the runs of other realms.
	Realm string
	// Deadline, if set, is what the run fits its work to.
	Deadline time.Time
	// Expand is one of the Expansions, and Queries are what it wrote.
	Expand  string
	Queries []string
	// Rounds records each query and what came of it.
	Rounds []*Round
	// Candidates counts the documents that the question may mean, if they were made from
	// one template and it names none. It is Ambiguous if they differ on the point.
	Candidates int
	Ambiguous  bool
	Asides     []Aside

	titles      map[int64]string // that stand in for some documents' own
	badPrompt   error            // the first that could not be rendered
	leading     []*Passage       // the question's ranking so far
	forks       uint32           // made so far
	forked      bool
	temperature float64
}

func (r *Run) passageOf(p index.Passage) *Passage {
	p.Title = cmp.Or(r.titles[p.Doc], p.Title)
	return &Passage{Passage: p, Shown: p.Text}
}

// Round is one query, and what was read and noted for it.
type Round struct {
	Query    string
	Passages []*Passage // the shortlist
	Others   []*Passage // the next best, which no language model read
	Dropped  int        // how many of Others were shortlisted, but did not fit the context
	Note     string
}

// Passage is a passage on its way through the steps.
type Passage struct {
	index.Passage
	// Rank orders passages: the retrieval score, then the cross-encoder's logit.
	Rank float64
	// Shown is what a language model reads of the text.
	Shown string
	// Verbal is the reranker's expected score, from 1 to 5, or 0 if it gave none.
	Verbal     float64
	Annotation string
	Kept       bool
	// Number is how a note refers to it, or 0.
	Number int

	annotated bool
	named     bool           // by the query
	found     *index.Passage // as the index gave it, if it has been widened
	added     int            // passages that it took in then
}

// Coverage counts the index's passages and documents that were put before the generator.
func (r *Run) Coverage() (passages, documents int) {
	seen := map[int64]bool{}
	for _, round := range r.Rounds {
		for _, p := range round.Passages {
			passages, seen[p.Doc] = passages+1+p.added, true
		}
	}
	return passages, len(seen)
}

// Event reports that a stage has begun or, with a Round, what it has produced.
type Event struct {
	Stage  string
	Round  *Round
	Notice string // something that the user should know
	// Done and Total count the parts of a long stage.
	Done, Total int
}

// The stages, as events and costs name them.
const (
	StageLoad      = "load"
	StageFollowUp  = "followup"
	StageRetrieve  = "retrieve"
	StageShortlist = "shortlist"
	StageExpand    = "expand"
	StageRerank    = "rerank"
	StageNote      = "note"
	StageAnswer    = "answer"
	StageJudge     = "judge"
	StageRewrite   = "rewrite"
)

// Parts of StageShortlist.
const (
	Links   = "links"
	Pruning = "prune"
)

// Optional lists what a run can do Without.
var Optional = []string{StageShortlist, Links, Pruning, StageExpand, StageRerank, StageNote, StageJudge, StageRewrite}

// Skips reports whether the run does without any of some stages.
func (r *Run) Skips(stages ...string) bool {
	return slices.ContainsFunc(stages, func(stage string) bool { return slices.Contains(r.Without, stage) })
}

// prompt renders a request. If a user's template fails, so does the next generate.
func (r *Run) prompt(name, cue string, data prompt.Data) lm.Request {
	request, err := r.Prompts.Request(name, cue, data)
	r.badPrompt = cmp.Or(r.badPrompt, err)
	return request
}

// begin announces a stage and times it until the returned function is called.
func (r *Run) begin(stage string) (end func()) {
	r.Emit(Event{Stage: stage})
	return r.Meter.Enter(stage)
}

// generate runs requests on a role's model and charges the current stage.
func (r *Run) generate(ctx context.Context, role models.Role, requests ...lm.Request) ([]lm.Reply, error) {
	model, err := r.Models.Language(ctx, role)
	if err = cmp.Or(r.badPrompt, err); err != nil {
		return nil, err
	}
	for i := range requests {
		requests[i].Fresh, requests[i].Realm = r.Fresh, r.Realm
	}
	replies, err := model.Run(ctx, requests...)
	for _, reply := range replies {
		r.Meter.Charge(reply.Usage)
	}
	return replies, err
}
