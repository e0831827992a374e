package models

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/gloss/gloss/kernels/cpu"
)

// Config chooses the models of a Set and says how they run.
type Config struct {
	Store   Store
	Profile string
	// Specs overrides the profile. See Store.Fetch for what a spec may be; a
	// generator or reranker may also be a server's, as http://HOST/v1#MODEL.
	Specs map[Role]string
	// Adapters gives the generator or the reranker a LoRA: a PEFT folder or a GGUF file.
	Adapters map[Role]string
	LibDir   string
	Device   string
	Threads  int // 0 means one for each physical core
	Parallel int // questions that a KV cache has room for
	NoDrafts bool
}

// A Set loads each role's model on first use. It is safe for concurrent use,
// except that Close must not run beside any other call.
type Set struct {
	config  Config
	profile map[Role]string
	served  map[string]*Language // by spec

	fits atomic.Bool // whether there was memory for what has loaded since

	mu    sync.Mutex
	slots map[string]*slot
}

// slot holds one model. Whoever has the turn may read or fill it.
type slot struct {
	turn  chan struct{}
	model interface{ Close() error }
}

// NewSet checks c. It loads and fetches nothing.
func NewSet(c Config) (*Set, error) {
	profile, err := Profile(c.Profile)
	if err != nil {
		return nil, err
	}
	c.Threads = cmp.Or(c.Threads, cpu.Cores())
	s := &Set{config: c, profile: profile, served: map[string]*Language{}, slots: map[string]*slot{}}
	for role, spec := range c.Specs {
		if Served(spec) {
			if s.served[spec], err = newServed(role, spec); err != nil {
				return nil, err
			}
		}
	}
	for role, path := range c.Adapters {
		if path != "" && Served(s.Spec(role, true)) {
			return nil, fmt.Errorf("the %s is on a server, so its adapter must be loaded there", role)
		}
		if _, err := s.AdapterFingerprint(role); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// The small models that stand in for a profile's own on text that is not English.
var multilingual = map[Role]string{Embedder: "multilingual-minilm", CrossEncoder: "mmarco-minilm", Judge: "mdeberta-xnli"}

// Spec returns what fills a role for English text, or for other text. A model
// that the user chose serves for both.
func (s *Set) Spec(role Role, english bool) string {
	spec := s.config.Specs[role]
	if spec == "" && role == Reranker {
		return s.Spec(Generator, english)
	}
	if !english {
		spec = cmp.Or(spec, multilingual[role])
	}
	return cmp.Or(spec, s.profile[role])
}

// DraftJudge is Spec for the judge of a draft. No language model runs beside it, so the
// default profile can afford a larger one.
func (s *Set) DraftJudge(english bool) string {
	if english && s.config.Specs[Judge] == "" && cmp.Or(s.config.Profile, "default") == "default" {
		return "deberta-fever"
	}
	return s.Spec(Judge, english)
}

// Name is Spec, but for a server's model leaves out the address, which may hold a password,
// and adds the name of any adapter.
func (s *Set) Name(role Role, english bool) string {
	spec := s.Spec(role, english)
	if served := s.served[spec]; served != nil {
		return served.Name
	} else if adapter := s.config.Adapters[role]; adapter != "" {
		return spec + "+" + filepath.Base(adapter)
	}
	return spec
}

// SmallGenerator reports whether the catalogue marks the generator as Small.
func (s *Set) SmallGenerator() bool {
	entry, _ := lookup(s.Spec(Generator, true))
	return entry.Small
}

// Fingerprint identifies the model that Spec names, without loading it.
func (s *Set) Fingerprint(role Role, english bool) (string, error) {
	return s.config.Store.Fingerprint(role, s.Spec(role, english))
}

// Hash identifies what fills a role, its adapter included. A generator or a reranker is
// known by its content, and so is fetched. A server's model has no hash.
func (s *Set) Hash(ctx context.Context, role Role, english bool) (string, error) {
	spec := s.Spec(role, english)
	if Served(spec) {
		return "", nil
	} else if !role.takesGGUF() {
		return s.Fingerprint(role, english)
	}
	local, err := s.fetch(ctx, role, spec)
	if err != nil {
		return "", err
	}
	hash, err := sample(local.Path)
	if adapter, _ := s.AdapterFingerprint(role); adapter != "" {
		hash += "+" + adapter
	}
	return hash, err
}

// Fetch brings a role's English model into the store, if it belongs there.
func (s *Set) Fetch(ctx context.Context, role Role) (err error) {
	if spec := s.Spec(role, true); !Served(spec) {
		_, err = s.fetch(ctx, role, spec)
	}
	return err
}

func (s *Set) fetch(ctx context.Context, role Role, spec string) (Local, error) {
	store := s.config.Store
	store.OnProgress = progressOf(ctx)
	return store.Fetch(ctx, role, spec)
}

// Dir is the store's folder.
func (s *Set) Dir() string { return s.config.Store.Dir }

// Threads is the number of threads that each model computes with.
func (s *Set) Threads() int { return s.config.Threads }

// Close frees the loaded models. A later use loads them again.
func (s *Set) Close() (err error) {
	for _, slot := range s.slots {
		if slot.model != nil {
			err = cmp.Or(err, slot.model.Close())
		}
	}
	clear(s.slots)
	s.fits.Store(false)
	return err
}

type progressKey struct{}

// WithProgress returns a context whose model loads report to f. Besides the
// stages of a Fetch, there is "loading".
func WithProgress(ctx context.Context, f func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, f)
}

func progressOf(ctx context.Context) func(Progress) {
	if f, ok := ctx.Value(progressKey{}).(func(Progress)); ok {
		return f
	}
	return func(Progress) {}
}

// load returns the model that spec names, fetching and opening it if nobody has.
func load[M interface{ Close() error }](ctx context.Context, s *Set, role Role, spec string, open func(Local) (M, error)) (model M, err error) {
	return once(ctx, s, fmt.Sprintf("%T %s", model, spec), func() (model M, err error) {
		local, err := s.fetch(ctx, role, spec)
		if err != nil {
			return model, err
		}
		progressOf(ctx)(Progress{Model: local.Name, Stage: "loading"})
		if model, err = open(local); err != nil {
			return model, fmt.Errorf("the %s %s: %w", role, local.Name, err)
		}
		return model, nil
	})
}

// once fills a slot if it is empty. A failure is not remembered, since its cause may be a
// cancelled context.
func once[M interface{ Close() error }](ctx context.Context, s *Set, key string, open func() (M, error)) (model M, err error) {
	s.mu.Lock()
	if s.slots[key] == nil {
		s.slots[key] = &slot{turn: make(chan struct{}, 1)}
	}
	slot := s.slots[key]
	s.mu.Unlock()

	select {
	case slot.turn <- struct{}{}:
		defer func() { <-slot.turn }()
	case <-ctx.Done():
		return model, ctx.Err()
	}
	if slot.model != nil {
		return slot.model.(M), nil
	}
	if model, err = open(); err == nil {
		slot.model = model
	}
	return model, err
}
