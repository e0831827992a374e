package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
)

// Run is an evaluation, with its shards merged.
type Run struct {
	Name     string   `json:"name"`
	Settings Settings `json:"settings"`
	*Summary
	// Figures has the Measures that the run has any value for.
	Figures map[string]Figure `json:"figures"`
	// Paired counts the questions that the first run has too.
	Paired int `json:"paired"`
	// Warnings say why the figures may mislead.
	Warnings []string `json:"warnings"`

	results []Result
	shards  []int
}

// readRuns reads folders that each hold a run, or runs in folders of their own.
func readRuns(paths []string) (runs []*Run, _ error) {
	for _, path := range paths {
		dirs := []string{filepath.Clean(path)}
		if entries, _ := os.ReadDir(path); !holdsRun(path) {
			var inner []string
			for _, entry := range entries {
				if dir := filepath.Join(path, entry.Name()); holdsRun(dir) {
					inner = append(inner, dir)
				}
			}
			if inner != nil {
				dirs = inner
			}
		}
		for _, dir := range dirs {
			run, err := readRun(dir)
			if err != nil {
				return nil, err
			}
			if i := slices.IndexFunc(runs, run.isShardOf); i >= 0 {
				runs[i].merge(run)
			} else {
				runs = append(runs, run)
			}
		}
	}
	shorten(runs)
	return runs, nil
}

func holdsRun(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "results.jsonl"))
	return err == nil
}

func readRun(dir string) (*Run, error) {
	results, err := readResults(dir)
	if err != nil {
		return nil, err
	}
	run, path := &Run{Name: dir, results: results, Warnings: []string{}}, filepath.Join(dir, "settings.json")
	settings, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(settings, &run.Settings)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if _, err := os.Stat(filepath.Join(dir, "summary.json")); err != nil {
		run.Warnings = append(run.Warnings, fmt.Sprintf("%s has not ended", dir))
	}
	run.shards, run.Settings.Shard.Index = []int{run.Settings.Shard.Index}, 0
	return run, nil
}

// isShardOf ignores paths, which may differ between a cluster's machines.
func (r *Run) isShardOf(other *Run) bool {
	a, b := r.Settings, other.Settings
	a.Questions, a.Index = b.Questions, b.Index
	return a.Shard.Of > 0 && reflect.DeepEqual(a, b) && !slices.Contains(other.shards, r.shards[0])
}

// merge takes in a shard. Shards in one folder go by its name.
func (r *Run) merge(shard *Run) {
	if len(r.shards) == 1 && filepath.Dir(r.Name) == filepath.Dir(shard.Name) && filepath.Dir(r.Name) != "." {
		r.Name = filepath.Dir(r.Name)
	}
	r.results, r.shards, r.Warnings = distinct(append(r.results, shard.results...)), append(r.shards, shard.shards...), append(r.Warnings, shard.Warnings...)
}

// shorten names runs by their last folder, if that tells them apart.
func shorten(runs []*Run) {
	uses := map[string]int{}
	for _, r := range runs {
		uses[filepath.Base(r.Name)]++
	}
	for _, r := range runs {
		if name := filepath.Base(r.Name); uses[name] == 1 {
			r.Name = name
		}
	}
}
