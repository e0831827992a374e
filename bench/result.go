package bench

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gloss/gloss/bench/internal/dataset"
	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/internal/text"
)

// Result is one line of results.jsonl. A score is nil if there is no label for it.
type Result struct {
	ID string `json:"id"`
	// Place counts the file's questions from 1.
	Place    int      `json:"place"`
	Question string   `json:"question"`
	Answers  []string `json:"golden_answers"`
	EM       *float64 `json:"em"`
	F1       *float64 `json:"f1"`
	// Right says of each of the answer's sentences whether it is right.
	Right     []bool   `json:"right,omitempty"`
	Facts     *float64 `json:"facts_covered,omitempty"`
	RecallAt5 *float64 `json:"recall_at_5"`
	NDCGAt10  *float64 `json:"ndcg_at_10"`
	Seconds   float64  `json:"seconds"`
	// Crowded says that others were asked at the same time, so that Seconds mean little.
	Crowded bool           `json:"crowded,omitempty"`
	Reward  *engine.Reward `json:"reward,omitempty"`
	Ranking []string       `json:"ranking"`
	Answer  *engine.Answer `json:"answer,omitempty"`
	// Error says why the question failed. It counts as wrong.
	Error string `json:"error,omitempty"`
}

// answer asks a question, and scores the guess and the first round's ranking.
func answer(ctx context.Context, e *engine.Engine, req engine.AskRequest, q dataset.Question, rule dataset.Rule) (Result, error) {
	req.Question = q.Text
	started := time.Now()
	a, err := e.Ask(ctx, req)
	guess := ""
	var sources []engine.Source
	if err == nil {
		guess = a.Guess
	}
	if err == nil && len(a.Steps) > 0 {
		for _, p := range a.Steps[0].Passages {
			sources = append(sources, p.Source)
		}
		sources = append(sources, a.Steps[0].Others...)
	}
	r := newResult(q, sources, started, err)
	if req.Strategy == "closed-book" {
		r.RecallAt5, r.NDCGAt10 = nil, nil
	}
	if r.Answer = a; len(q.Answers) > 0 {
		em, f1 := match.Score(guess, q.Answers)
		r.EM, r.F1 = &em, &f1
	}
	if len(q.Facts) > 0 {
		r.Facts = new(dataset.Covered(said(a), q.Facts))
	}
	r.mark(rule, q)
	return r, err
}

// mark decides which of the answer's sentences are right. Those that stand are read together.
func (r *Result) mark(rule dataset.Rule, q dataset.Question) {
	if r.Right = nil; r.Answer == nil {
		return
	}
	for _, s := range r.Answer.Sentences {
		reply := dataset.Reply{Short: r.Answer.Guess, Absent: denies(s)}
		if len(r.Answer.Sentences) > 1 && denies(r.Answer.Sentences[1]) && r.Answer.Verdict == engine.Supported {
			reply.Short = opening(s.Text) // the guess is the claim of absence
		}
		for _, other := range r.Answer.Sentences {
			if other.Text == s.Text || other.Verdict == engine.Supported && s.Verdict == engine.Supported {
				reply.Text += other.Text + "\n"
				for _, c := range other.Citations {
					reply.Quotes = append(reply.Quotes, c.Quote)
				}
			}
		}
		r.Right = append(r.Right, rule.Right(q, reply))
	}
}

func denies(s engine.Sentence) bool { return strings.HasPrefix(s.Basis, "absent") }

// opening returns a sentence's yes or no, or else all of it.
func opening(s string) string {
	if words := text.Words(s); len(words) > 0 && match.YesOrNo(words[0]) {
		return words[0]
	}
	return s
}

// said returns the sentences of an answer that a person is shown, or for keywords the passages.
func said(a *engine.Answer) (s string) {
	if a == nil {
		return ""
	}
	for _, sentence := range a.Sentences {
		if sentence.Verdict == a.Verdict {
			s += sentence.Text + "\n"
		}
	}
	for _, c := range a.Citations {
		if a.Kind == "keywords" {
			s += c.Quote + "\n"
		}
	}
	return s
}

// retrieve searches for a question, and scores the ranking.
func retrieve(ctx context.Context, e *engine.Engine, req engine.SearchRequest, q dataset.Question) (Result, error) {
	req.Query = q.Text
	started := time.Now()
	found, err := e.Search(ctx, req)
	var sources []engine.Source
	if err == nil {
		for _, hit := range found.Hits {
			sources = append(sources, hit.Source)
		}
	}
	return newResult(q, sources, started, err), err
}

// newResult scores a ranking.
func newResult(q dataset.Question, sources []engine.Source, started time.Time, err error) Result {
	r := Result{ID: q.ID, Question: q.Text, Answers: q.Answers, Seconds: time.Since(started).Seconds()}
	if err != nil {
		r.Error = err.Error()
	}
	for _, s := range sources {
		if id := label(q, s.Path, s.ID, s.Heading); !slices.Contains(r.Ranking, id) {
			r.Ranking = append(r.Ranking, id)
		}
	}
	if len(q.Relevant) > 0 {
		r.RecallAt5, r.NDCGAt10 = new(dataset.Recall(r.Ranking, q.Relevant, 5)), new(dataset.NDCG(r.Ranking, q.Relevant, 10))
	}
	return r
}

func lastNote(a *engine.Answer) string {
	for _, step := range slices.Backward(a.Steps) {
		if step.Note != "" {
			return step.Note
		}
	}
	return ""
}

// right reports whether the sentence that has the answer's verdict is right, or else the first.
func (r Result) right() bool {
	if len(r.Right) == 0 {
		return r.F1 != nil && *r.F1 >= 0.5
	}
	return r.Right[max(0, slices.IndexFunc(r.Answer.Sentences, func(s engine.Sentence) bool { return s.Verdict == r.Answer.Verdict }))]
}

// answered reports whether the answer was supported and right.
func (r Result) answered() bool {
	return r.Answer != nil && r.Answer.Verdict == engine.Supported && r.right()
}
