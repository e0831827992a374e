package plan

import (
	"strings"
	"testing"

	"github.com/gloss/gloss/engine/internal/envtest"
)

func TestAHopKeepsTheLanguageOfItsQuestion(t *testing.T) {
	for written, want := range map[string]string{"冷库的业主是谁？": "冷库的业主是谁？", "Who owns the cold store?": ""} {
		m := envtest.Scripted(func(string, string) string { return written })
		hop, err := FirstHop(t.Context(), envtest.On(nil, m), Node{Question: "冷库的业主住在哪里？"})
		if asked := m.Prompts("First:"); err != nil || hop.Question != want || len(asked) != 1 || strings.Contains(asked[0], "Chinese") {
			t.Errorf("%q gave %q, %v, when asked %q", written, hop.Question, err, asked)
		}
	}
}
