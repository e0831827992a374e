package engine_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/realtest"
)

func TestOpenTouchesNothing(t *testing.T) {
	dir := t.TempDir()
	e, err := engine.Open(t.Context(), engine.Options{Index: filepath.Join(dir, "index"), Models: filepath.Join(dir, "models")})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := e.Ask(t.Context(), engine.AskRequest{}); !errors.Is(err, engine.ErrInvalid) {
		t.Errorf("an empty question gave %v", err)
	}
	e.Close()
	if _, err := e.Search(t.Context(), engine.SearchRequest{Query: "x"}); !errors.Is(err, engine.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
	if made, _ := os.ReadDir(dir); len(made) > 0 {
		t.Errorf("%v was created", made)
	}
}

func TestConcurrentQuestionsAndTheirEvents(t *testing.T) {
	realtest.Need(t)
	e, err := engine.Open(t.Context(), engine.Options{Index: t.TempDir(), Profile: "tiny"})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	if _, err := e.Add(t.Context(), engine.AddRequest{Paths: []string{"../examples/documents"}}); err != nil {
		t.Fatal(err)
	}
	var askers sync.WaitGroup
	for question, want := range map[string]string{"Where is Brightwater Engineering based?": "Ludlow", "When do Tern Seeds' orders for spring close?": "15 January"} {
		askers.Go(func() {
			var seen []string
			a, err := e.Ask(t.Context(), engine.AskRequest{Question: question, OnEvent: func(event engine.Event) {
				if event.Step != nil {
					seen = append(seen, event.Stage)
				}
			}})
			if err != nil || !strings.Contains(a.Answer, want) || !slices.Equal(seen, []string{"shortlist", "rerank", "note"}) {
				t.Errorf("%s: %+v, %v, after %v", question, a, err, seen)
			}
		})
	}
	askers.Wait()

	// Closing ends a question that is under way.
	var closer sync.WaitGroup
	_, err = e.Ask(t.Context(), engine.AskRequest{Question: "What is the rent?", OnEvent: func(event engine.Event) {
		if event.Stage == "rerank" && event.Step == nil {
			closer.Go(func() { e.Close() })
		}
	}})
	if closer.Wait(); err == nil {
		t.Error("the question outlived the engine")
	}
}
