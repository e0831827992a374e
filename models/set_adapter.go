package models

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gloss/gloss/models/internal/chat"
	"github.com/gloss/gloss/models/internal/convert"
)

// AdapterFingerprint identifies a role's adapter by its content. It is "" if there is none.
func (s *Set) AdapterFingerprint(role Role) (string, error) {
	path := s.config.Adapters[role]
	if path == "" {
		return "", nil
	}
	files := []string{path}
	if isFolder(path) {
		files = []string{filepath.Join(path, convert.AdapterConfig), filepath.Join(path, convert.AdapterWeights)}
	}
	for i, file := range files {
		var err error
		if files[i], err = sample(file); err != nil {
			return "", fmt.Errorf("the %s's adapter must be a PEFT folder or a GGUF file: %w", role, err)
		}
	}
	return fingerprint(files...), nil
}

// Adapted reports whether a role has an adapter.
func (s *Set) Adapted(role Role) bool { return s.config.Adapters[role] != "" }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// adapt returns base with a role's adapter. The two share their weights.
func (s *Set) adapt(ctx context.Context, role Role, base *Language) (_ *Language, err error) {
	path := s.config.Adapters[role]
	name := base.Name + "+" + filepath.Base(path)
	defer func() {
		if err != nil {
			err = fmt.Errorf("the adapter %s cannot be used with %s: %w", s.config.Adapters[role], base.Name, err)
		}
	}()
	key, err := s.AdapterFingerprint(role)
	if err != nil {
		return nil, err
	}
	if isFolder(path) { // it is small, so converting it each time takes a moment
		dir, err := os.MkdirTemp("", "gloss-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		converted := filepath.Join(dir, "adapter.gguf")
		if err := convert.AdapterToGGUF(ctx, path, converted, base.Native.Architecture(), base.Native.Shape); err != nil {
			return nil, err
		}
		path = converted
	}
	if err := convert.CheckGGUF(path); err != nil {
		return nil, err
	}
	m, err := base.Native.Adapted(path, key)
	if err != nil {
		return nil, err
	}
	model, _ := chat.New(m) // base has the same template
	return &Language{Model: model, Name: name, Path: base.Path, Backend: base.Backend, Native: m}, nil
}
