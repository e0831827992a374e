package strategy

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/lmtest"
)

func TestASlowOrUntimedModelTakesNoNoteWithinABudget(t *testing.T) {
	for perToken, notes := range map[time.Duration]bool{time.Millisecond: true, 20 * time.Second: false, 0: false} {
		m := one(twoHopLines)
		m.generator.Pace = lm.Speed{Read: perToken, Step: perToken}
		run, _ := newRun(t, documents, twoHops, m)
		run.Deadline = time.Now().Add(time.Hour)
		if _, err := atNormal(t.Context(), run); err != nil || strings.Contains(stages(run), "note") != notes {
			t.Errorf("at %v a token: %s, %v", perToken, stages(run), err)
		}
	}
}

func TestTheDeadlineLeavesQuotesUnchecked(t *testing.T) {
	run, _ := newRun(t, documents, twoHops, one(twoHopLines))
	if _, err := atFast(t.Context(), run); err != nil {
		t.Fatal(err)
	}
	run.Deadline = time.Now()
	outcome, late, err := run.InTime(t.Context(), func(ctx context.Context) (step.Outcome, error) { return step.Outcome{}, ctx.Err() })
	if s := outcome.Best(); err != nil || !late || s.Verdict != verify.Unchecked || !strings.Contains(quotes(s)[0], "north greenhouse") {
		t.Errorf("%+v, %v, %v", outcome, late, err)
	}
}

func TestAFollowUpKeepsItsWordsUnlessTheRewriteIsOne(t *testing.T) {
	const followUp = "它在哪里？"
	for written, want := range map[string]string{"水泵在哪里？": "水泵在哪里？", "谁维修水泵？": followUp, "Where is the pump?": followUp, "": followUp} {
		run, _ := newRun(t, documents, followUp, &scripted{generator: &lmtest.Model{Script: func(_, _ string) string { return written }}})
		if _, err := run.FollowUp(t.Context(), []prompt.Exchange{{Question: "谁维修水泵？", Answer: "麦禾。"}}); err != nil || run.Question != want {
			t.Errorf("%q became %q, %v", written, run.Question, err)
		}
	}
}
