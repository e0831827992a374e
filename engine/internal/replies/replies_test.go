package replies

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/lmtest"
)

func TestOnlyRequestsThatChangedAreRun(t *testing.T) {
	dir, m := filepath.Join(t.TempDir(), "replies"), &lmtest.Model{Script: func(user, _ string) string { return user + "!" }}
	run := func(model string, texts ...string) (ran int) {
		var requests []lm.Request
		for _, text := range texts {
			requests = append(requests, lm.Request{Prompt: []lm.Part{{Text: text}}})
		}
		m.Batches = nil
		got, err := Language{m, Dir(dir), model}.Run(t.Context(), requests...)
		for i, text := range texts {
			if err != nil || got[i].Text != text+"!" || got[i].Usage.Read != 1 {
				t.Fatalf("%+v, %v", got, err)
			}
		}
		for _, batch := range m.Batches {
			ran += len(batch)
		}
		return ran
	}
	if got := [4]int{run("m", "a", "b"), run("m", "b", "c", "a"), run("m", "c"), run("other", "c")}; got != [4]int{2, 1, 0, 1} {
		t.Errorf("%v requests were run", got)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range files {
		if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		os.WriteFile(path, []byte("damaged"), 0o600)
	}
	if ran := run("m", "a"); ran != 1 {
		t.Error("a damaged reply was not made again")
	}
}
