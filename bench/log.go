package bench

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/gloss/gloss/internal/private"
	"github.com/gloss/gloss/internal/state"
)

// runLog is an evaluation's folder. Each result is appended as it comes, so a run
// that is stopped loses at most the question in hand.
type runLog struct {
	dir       string
	temporary bool
	lock      *flock.Flock
	file      *os.File
	results   map[string]Result
}

// openLog opens dir or, with none, a folder in the index's state, from which a removal erases it.
func openLog(dir string, of state.Folder, s Settings) (_ *runLog, err error) {
	settings, _ := json.MarshalIndent(s, "", "  ")
	l := &runLog{dir: dir, temporary: dir == "", results: map[string]Result{}}
	if l.temporary {
		l.dir = filepath.Join(of.Path(state.Evaluations), fmt.Sprintf("%.8x", sha256.Sum256(settings)))
	}
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return nil, err
	}
	l.lock = flock.New(filepath.Join(l.dir, ".lock"))
	if locked, err := l.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another evaluation is writing to %s: wait for it, or name another folder with -o", l.dir)
	}
	if err := l.resume(settings); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *runLog) resume(settings []byte) error {
	settingsPath, resultsPath := filepath.Join(l.dir, "settings.json"), filepath.Join(l.dir, "results.jsonl")
	lines, err := os.ReadFile(resultsPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if earlier, _ := os.ReadFile(settingsPath); len(lines) > 0 && !bytes.Equal(earlier, settings) {
		return fmt.Errorf("%s holds a run with other settings (see its settings.json): name another folder with -o", l.dir)
	}
	if err := private.WriteFile(settingsPath, settings); err != nil {
		return err
	}
	results, whole, err := parseResults(resultsPath, lines)
	if err != nil {
		return err
	}
	for _, r := range results {
		l.results[r.ID] = r
	}
	os.Remove(filepath.Join(l.dir, "summary.json")) // it marks a run that has ended
	if l.file, err = os.OpenFile(resultsPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return err
	}
	l.file.Chmod(0o600) // a file system such as FAT has no permissions to change
	return l.file.Truncate(int64(whole))
}

// readResults returns each question's latest result in a run's folder.
func readResults(dir string) (latest []Result, _ error) {
	path := filepath.Join(dir, "results.jsonl")
	lines, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("name folders that `gloss eval -o` wrote: %w", err)
	}
	results, _, err := parseResults(path, lines)
	return distinct(results), err
}

// distinct keeps the last result for each question, in the order of their file.
func distinct(results []Result) []Result {
	byID := map[string]Result{}
	for _, r := range results {
		byID[r.ID] = r
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b Result) int { return cmp.Or(a.Place-b.Place, cmp.Compare(a.ID, b.ID)) })
}

// parseResults also returns the bytes that are whole lines, since a kill may have left half of one.
func parseResults(path string, lines []byte) (results []Result, whole int, _ error) {
	whole = bytes.LastIndexByte(lines, '\n') + 1
	for line := range bytes.Lines(lines[:whole]) {
		var r Result
		if json.Unmarshal(line, &r) != nil {
			return nil, 0, fmt.Errorf("%s, line %d is not a result: delete that line to have its question asked again", path, len(results)+1)
		}
		results = append(results, r)
	}
	return results, whole, nil
}

func (l *runLog) add(r Result) error { return json.NewEncoder(l.file).Encode(r) }

// finish writes the summary beside the results, or removes a temporary folder.
func (l *runLog) finish(s *Summary) error {
	if l.temporary {
		return os.RemoveAll(l.dir)
	}
	summary, _ := json.MarshalIndent(s, "", "  ")
	return private.WriteFile(filepath.Join(l.dir, "summary.json"), summary)
}

func (l *runLog) close() {
	l.file.Close()
	l.lock.Close()
}
