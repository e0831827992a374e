//go:build !ORT

package engine_test

import (
	"os"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine"
)

func TestWithoutONNXAnAnswerIsUnchecked(t *testing.T) {
	if os.Getenv("GLOSS_LIB") == "" {
		t.Skip("needs the tiny profile's generator: run `make test`")
	}
	e, err := engine.Open(t.Context(), engine.Options{Index: t.TempDir(), Profile: "tiny", Offline: true})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	var notices string
	listen := func(event engine.Event) { notices += event.Notice }
	if _, err := e.Add(t.Context(), engine.AddRequest{Paths: []string{"../examples/documents"}, OnEvent: listen}); err != nil {
		t.Fatal(err)
	}
	a, err := e.Ask(t.Context(), engine.AskRequest{Question: "Where is Brightwater Engineering based?", OnEvent: listen})
	if err != nil || a.Verdict != engine.Unchecked || a.Support != nil || !strings.Contains(a.Answer, "Ludlow") || !strings.Contains(a.Citations[0].Quote, "Ludlow") {
		t.Errorf("%+v, %v", a, err)
	}
	if strings.Count(notices, "make install") != 1 {
		t.Errorf("the notices are %q", notices)
	}
}
