package step

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gloss/gloss/engine/internal/kind"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// The conversations that a Reading can hold.
const (
	Noted      = "noted"       // scores, annotations and a note come before the answer
	Direct     = "direct"      // the answer comes at once
	Naive      = "naive"       // one prompt, and only the short answer
	ClosedBook = "closed-book" // Naive with no passages
)

// lastCues gives each conversation's longest cue, and the most tokens that are
// written on the way to it.
var lastCues = map[string]struct {
	cue     string
	written int
}{
	Noted:      {"check", 2*keptPassages*(annotationTokens+16) + noteTokens + 2*proseTokens},
	Direct:     {"check", 2 * proseTokens},
	Naive:      {"answer", shortTokens},
	ClosedBook: {"answer", shortTokens},
}

// Reading is one prompt with a round's passages in it. Scores, annotations, the
// note, the answer and its check all fork from that prompt.
type Reading struct {
	*Run
	Round    *Round
	passages []*Passage
	name     string
	data     prompt.Data
}

// NewRound records and announces a query's shortlist.
func (r *Run) NewRound(query string, shortlist, others []*Passage) *Round {
	const recorded = 6
	round := &Round{Query: query, Passages: shortlist, Others: others[:min(len(others), recorded)]}
	r.Rounds = append(r.Rounds, round)
	r.Emit(Event{Stage: StageShortlist, Round: round})
	return round
}

// Narrow leaves a round its first n passages.
func (r *Run) Narrow(round *Round, n int) {
	if n < len(round.Passages) {
		round.Passages, round.Others = round.Passages[:n:n], slices.Concat(round.Passages[n:], round.Others)
	}
}

// Read puts passages before the generator. If they leave too little of the
// context to reply in, the lowest-ranked go, whole, and the round says so.
func (r *Run) Read(ctx context.Context, name string, round *Round, passages []*Passage) (*Reading, error) {
	r.Emit(Event{Stage: StageLoad})
	model, err := r.Models.Language(ctx, models.Generator)
	if err != nil {
		return nil, err
	}
	g := &Reading{Run: r, Round: round, passages: append([]*Passage(nil), passages...), name: name}
	last := lastCues[name]
	for {
		g.data = prompt.Data{Question: r.Question, Passages: numbered(g.passages), Explain: r.Kind == kind.Explanation}
		room, err := model.Room(g.request(last.cue).Prompt)
		if err = cmp.Or(r.badPrompt, err); err != nil {
			return nil, err
		}
		if room >= last.written {
			break
		}
		if len(g.passages) > 1 {
			g.dropWorst()
		} else if len(g.passages) == 1 && !r.forked && g.passages[0].narrow() {
			r.Emit(Event{Notice: "the text around the best passage did not fit in the model's context and was left out"})
		} else {
			return nil, fmt.Errorf("%w: with one passage it is %d tokens over; ask a shorter question", lm.ErrTooLong, last.written-room)
		}
	}
	if round.Dropped > 0 {
		r.Emit(Event{Notice: fmt.Sprintf("%d of %d passages did not fit in the model's context and were left out", round.Dropped, len(passages))})
	}
	if !r.forked {
		Number(g.passages)
	}
	return g, nil
}

// Number numbers passages as a prompt does.
func Number(passages []*Passage) {
	for i, p := range passages {
		p.Number = i + 1
	}
}

func (g *Reading) dropWorst() {
	worst := g.passages[0]
	for _, p := range g.passages {
		if p.Rank <= worst.Rank {
			worst = p
		}
	}
	g.passages, g.Round.Passages = Without(g.passages, worst), Without(g.Round.Passages, worst)
	g.Round.Others = append([]*Passage{worst}, g.Round.Others...)
	g.Round.Dropped++
}

// Without returns a copy of passages that lacks the given ones.
func Without(passages []*Passage, unwanted ...*Passage) (rest []*Passage) {
	for _, p := range passages {
		if find(unwanted, p.Passage) == nil {
			rest = append(rest, p)
		}
	}
	return rest
}

func numbered(passages []*Passage) (shown []prompt.Passage) {
	for i, p := range passages {
		shown = append(shown, p.shown(i+1))
	}
	return shown
}

func (p *Passage) shown(n int) prompt.Passage {
	return prompt.Passage{N: n, Label: p.Label(), Text: p.Shown, Score: int(math.Round(p.Verbal)), Annotation: p.Annotation}
}

func (g *Reading) request(cue string) lm.Request { return g.prompt(g.name, cue, g.data) }

// writeLine has the generator carry on from a cue to the end of the line.
func (g *Reading) writeLine(ctx context.Context, cue string, tokens int) (lm.Reply, error) {
	return g.line(ctx, g.request(cue), tokens)
}

// carryOn is writeLine for a line whose opening the program chose. The reply includes it.
func (g *Reading) carryOn(ctx context.Context, cue, opening string, tokens int) (lm.Reply, error) {
	data := g.data
	data.Opening = opening
	reply, err := g.line(ctx, g.prompt(g.name, cue, data), tokens)
	if first, _ := utf8.DecodeRuneInString(reply.Text); !unicode.IsPunct(first) && !text.Chinese(reply.Text) {
		opening += " "
	}
	reply.Text = opening + reply.Text
	return reply, err
}

func (r *Run) line(ctx context.Context, request lm.Request, tokens int) (lm.Reply, error) {
	request.Max, request.Stop = tokens, []string{"\n"}
	replies, err := r.generate(ctx, models.Generator, request)
	if err != nil {
		return lm.Reply{}, err
	}
	replies[0].Text = strings.TrimSpace(replies[0].Text)
	return replies[0], nil
}
