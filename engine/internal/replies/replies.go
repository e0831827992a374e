// Package replies keeps models' replies by their requests, so that an evaluation that is run again
// pays only for the steps that changed.
package replies

import (
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/gloss/gloss/internal/lm"
)

// Dir is a folder with a file for each reply. Replies hold documents' text, so only their
// owner can read them. Processes may share one, and a file that is damaged is made again.
type Dir string

func (d Dir) path(request ...any) string {
	key, _ := json.Marshal(request)
	return filepath.Join(string(d), fmt.Sprintf("%x", sha256.Sum256(key)))
}

func load[R any](path string) (reply R, found bool) {
	f, err := os.Open(path)
	if err != nil {
		return reply, false
	}
	defer f.Close()
	return reply, gob.NewDecoder(f).Decode(&reply) == nil
}

func store(path string, reply any) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("keeping a reply: %w", err)
	}
	f, err := renameio.NewPendingFile(path, renameio.WithPermissions(0o600), renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return fmt.Errorf("keeping a reply: %w", err)
	}
	defer f.Cleanup()
	if err := gob.NewEncoder(f).Encode(reply); err != nil {
		return err
	}
	return f.CloseAtomicallyReplace()
}

// Keep returns the reply that a model once gave to a request, or else runs it. An empty
// Dir keeps nothing.
func Keep[R any](d Dir, model string, request any, run func() (R, error)) (R, error) {
	if d == "" {
		return run()
	}
	path := d.path(model, request)
	reply, found := load[R](path)
	if found {
		return reply, nil
	}
	reply, err := run()
	if err != nil {
		return reply, err
	}
	return reply, store(path, reply)
}

// Language is a language model whose replies are kept, each with the usage that it first had.
type Language struct {
	lm.Model
	Dir  Dir
	Name string // which must change with the weights
}

// Run implements lm.Model.
func (l Language) Run(ctx context.Context, requests ...lm.Request) ([]lm.Reply, error) {
	all, paths := make([]lm.Reply, len(requests)), make([]string, len(requests))
	var open []int
	var fresh []lm.Request
	for i, r := range requests {
		key, found := r, false
		key.Realm = "" // which changes no reply
		paths[i] = l.Dir.path(l.Name, key)
		if all[i], found = load[lm.Reply](paths[i]); !found {
			open, fresh = append(open, i), append(fresh, r)
		}
	}
	if fresh == nil {
		return all, ctx.Err()
	}
	replies, err := l.Model.Run(ctx, fresh...)
	for k := 0; err == nil && k < len(open); k++ {
		all[open[k]], err = replies[k], store(paths[open[k]], replies[k])
	}
	return all, err
}

// Speed implements lm.Timed.
func (l Language) Speed() (lm.Speed, bool) {
	if timed, ok := l.Model.(lm.Timed); ok {
		return timed.Speed()
	}
	return lm.Speed{}, false
}
