package models

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models/internal/remote"
)

// Served reports whether a spec names a model on a server.
func Served(spec string) bool { return remote.Is(spec) }

// served is a server's model that tells the user, once each, what using it means.
type served struct {
	*remote.Model
	leaving, coarse sync.Once
}

func newServed(role Role, spec string) (*Language, error) {
	if role != Generator && role != Reranker {
		return nil, fmt.Errorf("a server cannot be the %s: only the generator and the reranker take a URL", role)
	}
	model, err := remote.New(spec, os.Getenv("GLOSS_API_KEY"))
	if err != nil {
		return nil, fmt.Errorf("the %s: %w", role, err)
	}
	return &Language{Model: &served{Model: model}, Name: model.Name, Backend: model.Server}, nil
}

func (s *served) Run(ctx context.Context, requests ...lm.Request) ([]lm.Reply, error) {
	notify := func(notice string) { progressOf(ctx)(Progress{Model: s.Name, Notice: notice}) }
	s.leaving.Do(func() { notify("questions and passages leave this process, for " + s.Server) })
	replies, err := s.Model.Run(ctx, requests...)
	if slices.ContainsFunc(replies, func(r lm.Reply) bool { return r.Estimated }) {
		s.coarse.Do(func() {
			notify(s.Server + " gives no log-probabilities, so passage scores are whole numbers and the generator's check is a bare yes or no: ranking and support are coarser")
		})
	}
	return replies, err
}
