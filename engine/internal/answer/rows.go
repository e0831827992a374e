package answer

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/tally"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

const (
	queries     = 4 // that the generator writes for one question
	queryTokens = 80
	citedRows   = 20
	citedUnread = 5
)

// overRows computes an answer from every row of the table that one row is in. The generator writes
// several queries, and the gate is told how many of them agree. The outcome is empty if none ran.
func (a asker) overRows(ctx context.Context, n plan.Node, row evidence.Sentence) (out outcome.Outcome, _ error) {
	view := a.Index()
	if view == nil || a.Models.SmallGenerator() {
		return out, nil
	} else if n.In.Documents != nil {
		view = view.Only(n.In.Documents)
	}
	table, results, fault, err := a.runQueries(ctx, view, n.Question, row)
	if len(results) == 0 || err != nil {
		return outcome.Outcome{Fault: fault}, err
	}
	votes := map[string]int{}
	for _, r := range results {
		votes[r.Answer]++
	}
	best := slices.MaxFunc(results, func(x, y tally.Result) int { return votes[x.Answer] - votes[y.Answer] })
	d, err := verify.Decide(ctx, a.Env, verify.Claim{
		Basis: verify.Queried, Question: n.Question, Answer: best.Answer, Text: best.Answer, About: n.In.Documents, Rests: best.Rows[:min(len(best.Rows), citedRows)],
		Query:   verify.Query{Columns: table.Header(), Words: best.Words, Tied: best.Tied},
		Signals: calibration.Checks{calibration.Agreement: (float64(votes[best.Answer]) + 0.5) / (queries + 1)},
	})
	out = outcome.Of(d)
	out.Computation = &outcome.Computation{Words: best.Words, Tables: table.Sources, Rows: len(best.Rows), Unread: len(best.Unread), Hidden: best.Hidden}
	for _, s := range best.Unread[:min(len(best.Unread), citedUnread)] {
		out.Asides = append(out.Asides, evidence.Aside{Citation: s.Citation, Relation: evidence.LeftOut})
	}
	return out, err
}

// runQueries returns the results of those that ran, the likeliest first, and a fault of the table's that stopped any.
func (a asker) runQueries(ctx context.Context, view *index.View, question string, row evidence.Sentence) (table *tally.Table, results []tally.Result, fault *tally.Fault, err error) {
	defer a.Trace.Begin(trace.Answer)()
	if table, err = tally.Load(ctx, view, row); table == nil {
		return nil, nil, nil, err
	}
	calls, data := make([]env.Call, queries), prompt.Data{Question: question, Columns: table.Columns(question)}
	for i := range calls {
		calls[i] = env.Call{Prompt: "query", Cue: "query", Data: data, Draw: i}.Line(queryTokens)
	}
	if room, err := a.Room(ctx, calls[0]); err != nil || room < queryTokens {
		return nil, nil, nil, err
	}
	replies, err := a.Generate(ctx, models.Generator, calls...)
	if err != nil {
		return nil, nil, nil, err
	}
	db, err := table.Open(ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	defer db.Close()
	ran := map[string]tally.Result{}
	for _, reply := range replies {
		written := strings.TrimSpace(reply.Text)
		r, known := ran[written]
		if !known && !reply.Cut {
			if r, err = db.Run(ctx, written, text.Chinese(question)); err != nil {
				errors.As(err, &fault)
				r = tally.Result{}
			}
		}
		if ran[written] = r; r.Answer != "" {
			results = append(results, r)
		}
	}
	return table, results, fault, ctx.Err()
}
