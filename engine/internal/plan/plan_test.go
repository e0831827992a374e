package plan

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gloss/gloss/engine/internal/envtest"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/internal/lmtest"
)

func TestInDoubtThePlanIsOneLookup(t *testing.T) {
	view := envtest.Index(t, envtest.Nursery)
	for _, c := range []struct {
		question, word string
		p              float64
		op             Op
		kind           Kind
	}{
		{"gist please", "summary", 0.9, Summarise, Summary},
		{"gist please", "summary", 0.6, Lookup, Fact},
		{"oil the hinge how", "instructions", 0.4, Quote, Procedure},
		{"hinge", "keywords", 0.9, Lookup, Keywords},
		{"I wonder about the hinge of the side gate", "keywords", 0.9, Lookup, Fact},
		{"all hinges added up", "total", 0.9, Compute, Collection},
		{"anything", "a server's own words", 0, Lookup, Fact},
	} {
		m := &envtest.Models{Generator: &lmtest.Model{Script: envtest.Lines{}.At, Odds: func(string) []float64 {
			odds := make([]float64, len(choices))
			if i := slices.IndexFunc(choices, func(o choice) bool { return o.word == c.word }); i >= 0 {
				odds[0], odds[i] = 1-c.p, c.p
			}
			return odds
		}}}
		if p, err := Make(t.Context(), envtest.On(view, m), c.question, nil); err != nil || len(p.Nodes) != 1 || p.Nodes[0].Op != c.op || p.Kind != c.kind {
			t.Errorf("%+v: %+v, %v", c, p, err)
		}
	}
}

func TestAComparisonHasANodeForEachSideThatTheQuestionGives(t *testing.T) {
	view := envtest.Index(t, envtest.Nursery)
	for _, c := range []struct {
		wanted, sides string
		nodes         int
	}{
		{"earlier", " Mill | When was it built?\n- Dock | When was that?", 3},
		{"earlier", " yes | When was the Mill built?\n- no | When was the Dock?", 3},
		{"earlier", " Ann | When was Ann born?\n- Bo | When was Bo born?", 1},
		{"earlier", " Mill | When was it built?", 1},
		{"earlier", " Mill\n- Dock", 1},
		{"other", " Mill | When was it built?\n- Dock | When was that?", 1},
	} {
		m := envtest.Saying(envtest.Lines{Plan: "compare", Wanted: c.wanted, Sides: c.sides})
		p, err := Make(t.Context(), envtest.On(view, m), "Is the Mill or the Dock older?", nil)
		if err != nil || len(p.Nodes) != c.nodes || len(p.Nodes[c.nodes-1].Needs) != c.nodes-1 || (p.Nodes[c.nodes-1].Op == Compare) != (c.nodes > 1) {
			t.Errorf("%+v: %+v, %v", c, p, err)
		}
	}
}

func TestTheDocumentsThatAQuestionNames(t *testing.T) {
	files := map[string]string{
		"tollandgroup-hire.md": "# Hire\n\nThe hall is let.", "b.md": "# Hire\n\nMade with Brenna Foods.", "weekly.md": "# Weekly rota\n\nSweep.",
		"mail.md": fmt.Sprintf("%0700d\n\nBrenna Foods rang.", 0),
	}
	for i := range 40 {
		name := string([]rune("王李张刘陈")[i/8]) + []string{"建国", "少华", "建军", "小明", "多多", "国强", "秀英", "丽"}[i%8]
		files[fmt.Sprintf("%02d.md", i)] = fmt.Sprintf("本合同由恒岳物业与%s（承租人）签订。\n\n## 租金\n\n承租人每月支付租金%d元。", name, 3000+i)
	}
	view := envtest.Index(t, files)
	entries, _ := view.List(t.Context())
	m := envtest.Saying(envtest.Lines{Names: []string{"tolland", "brenna", "李建", "恒岳", "王少华"}})
	for question, want := range map[string][]string{
		"notice under the tolland hire": {"tollandgroup-hire.md"},
		"When did Brenna ring?":         {"b.md", "mail.md"},
		"What is the weekly fee?":       nil,
		"李建军每月的租金是多少？":                  {"10.md"},
		"恒岳物业收王少华多少租金":                  {"01.md"},
		"每月的租金是多少？":                     nil,
	} {
		s, err := Named(t.Context(), envtest.On(view, m), question, nil)
		var got []string
		for _, d := range entries {
			if slices.Contains(s.Documents, d.Number) {
				got = append(got, filepath.Base(d.Path))
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %q, %v", question, got, err)
		}
	}
}

func TestAFollowUpKeepsItsWordsUnlessTheRewriteIsOne(t *testing.T) {
	const followUp = "它在哪里？"
	for written, want := range map[string]string{"水泵在哪里？": "水泵在哪里？", "谁维修水泵？": followUp, "Where is the pump?": followUp, "": followUp} {
		e := envtest.On(nil, envtest.Scripted(func(_, _ string) string { return written }))
		if got, err := FollowUp(t.Context(), e, followUp, []prompt.Exchange{{Question: "谁维修水泵？", Answer: "麦禾。"}}); err != nil || got != want {
			t.Errorf("%q became %q, %v", written, got, err)
		}
	}
}
