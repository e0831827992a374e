package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/adrg/xdg"

	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/replies"
	"github.com/gloss/gloss/engine/internal/retriever"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/models"
)

// Options configure an Engine. The zero value is the default profile on the
// default index.
type Options struct {
	// Index is the index's folder: by default $GLOSS_INDEX, or else gloss/index
	// in the user's data folder.
	Index string
	// Models is the model store: by default $GLOSS_MODELS, or else gloss/models
	// in the user's cache folder.
	Models string
	// LibDir holds the native libraries: by default $GLOSS_LIB, ../lib/gloss
	// beside the executable, or gloss/lib in the user's cache folder.
	LibDir string

	// Profile is "default", "edge" or "tiny".
	Profile string
	// Each of these replaces the profile's model with a catalogue name, a hub
	// name or a path. With no Reranker, the generator does that job too.
	// Those two may also be on an OpenAI-compatible server, as
	// http://HOST/v1#MODEL; questions and passages are then sent there.
	Generator, Reranker, Embedder, CrossEncoder, Judge string
	// These give a local model a LoRA adapter: a PEFT folder or a GGUF file.
	GeneratorLoRA, RerankerLoRA string
	// Prompts is a folder of files that replace the built-in prompts of the same names.
	Prompts string
	// Retriever is the URL of a Search-R1 retrieval server, which Ask and Search then
	// use in place of the index. Queries are sent there.
	Retriever string
	// Replies is a folder in which models' replies are kept, and found again by their requests,
	// for evaluations that are run many times. It holds documents' text, which Remove does not reach.
	Replies string

	// Threads is by default one for each physical core that the process may use.
	Threads int
	// Parallel is how many questions the KV cache has room for at once, by default 1 and at
	// most 16. More than that may be asked: they wait, or push out what the others could reuse.
	Parallel int
	// Device is "auto", "cpu", "cuda" or "metal".
	Device string
	// Offline makes a missing model an error instead of a download.
	Offline bool
	// Log receives llama.cpp's log, which is the whole process's.
	Log io.Writer
}

// DefaultEffort is that of an AskRequest that names none.
func (o Options) DefaultEffort() string {
	if o.Profile == "edge" {
		return "fast"
	}
	return "normal"
}

// maxThreads is ggml's limit.
const maxThreads = 512

const maxParallel = 16

// ErrInvalid is wrapped by errors that are the caller's to mend, such as an empty
// question or an unknown effort.
var ErrInvalid = index.ErrInvalid

// ErrNotIndexed is wrapped when a request names a path or a document that its scope
// lacks, or when the index is empty.
var ErrNotIndexed = index.ErrNotIndexed

// ErrDamaged is wrapped when the index's database is damaged. Check can repair it.
var ErrDamaged = index.ErrDamaged

// ErrClosed is returned by calls to an Engine that has been closed.
var ErrClosed = errors.New("the engine is closed")

type invalidError struct{ error }

func (invalidError) Is(target error) bool { return target == ErrInvalid }

func invalid(format string, args ...any) error { return invalidError{fmt.Errorf(format, args...)} }

// Engine is an index and the models that read it.
type Engine struct {
	index     *index.Index
	models    *models.Set
	fits      string // the file of the user's calibrations
	prompts   *prompt.Set
	replies   replies.Dir
	effort    string
	plain     sync.Once
	retriever *retriever.Server // or nil

	// Each call holds calls for reading, and ends when closing does.
	calls   sync.RWMutex
	closing context.Context
	close   context.CancelFunc
}

// Open returns an Engine. It loads, downloads and creates nothing.
func Open(_ context.Context, o Options) (*Engine, error) {
	set, err := openModels(o)
	if err != nil {
		return nil, err
	}
	if o.Index == "" {
		o.Index = os.Getenv("GLOSS_INDEX")
	}
	if o.Index == "" {
		o.Index = filepath.Join(xdg.DataHome, "gloss", "index")
	}
	english, err := newEmbedder(set, true)
	if err != nil {
		return nil, err
	}
	multilingual, err := newEmbedder(set, false)
	if err != nil {
		return nil, err
	}
	e := &Engine{models: set, replies: replies.Dir(o.Replies), effort: o.DefaultEffort(), fits: filepath.Join(set.Dir(), "calibration.json")}
	if o.Prompts != "" {
		if e.prompts, err = prompt.Load(o.Prompts); err != nil {
			return nil, invalid("the prompts: %w", err)
		}
	}
	if o.Retriever != "" {
		if e.retriever, err = retriever.New(o.Retriever); err != nil {
			return nil, invalidError{err}
		}
	}
	e.closing, e.close = context.WithCancel(context.Background())
	indexing := index.Options{OnErase: e.eraseFromState}
	if models.Encoders {
		indexing.Embedder, indexing.Multilingual = english, multilingual
	}
	if e.index, err = index.Open(o.Index, indexing); err != nil {
		return nil, err
	}
	return e, nil
}

func openModels(o Options) (set *models.Set, err error) {
	if o.Threads < 0 || o.Threads > maxThreads {
		return nil, invalid("the number of threads is %d: use 1 to %d", o.Threads, maxThreads)
	}
	if o.Parallel < 0 || o.Parallel > maxParallel {
		return nil, invalid("the number of questions at once is %d: use 1 to %d", o.Parallel, maxParallel)
	}
	if !slices.Contains([]string{"", "auto", "cpu", "cuda", "metal"}, o.Device) {
		return nil, invalid("unknown device %q: use auto, cpu, cuda or metal", o.Device)
	}
	if o.Models == "" {
		if o.Models, err = models.DefaultDir(); err != nil {
			return nil, err
		}
	}
	if o.Log != nil {
		models.SetLog(o.Log)
	}
	set, err = models.NewSet(models.Config{
		Store: models.Store{Dir: o.Models, Offline: o.Offline}, Profile: o.Profile,
		Specs: map[models.Role]string{
			models.Generator: o.Generator, models.Reranker: o.Reranker, models.Embedder: o.Embedder,
			models.CrossEncoder: o.CrossEncoder, models.Judge: o.Judge,
		},
		Adapters: map[models.Role]string{models.Generator: o.GeneratorLoRA, models.Reranker: o.RerankerLoRA},
		LibDir:   o.LibDir, Device: o.Device, Threads: o.Threads, Parallel: o.Parallel,
	})
	if err != nil {
		return nil, invalidError{err}
	}
	return set, nil
}

// IndexDir is the index's folder, as an absolute path.
func (e *Engine) IndexDir() string { return e.index.Dir() }

// Folders returns those that Sync would look into now, for a caller that watches them.
func (e *Engine) Folders(ctx context.Context) ([]string, error) { return e.index.Folders(ctx) }

// CheckMemory fails, and names a smaller profile, if there is too little memory for a question.
// Ask does so itself, before it loads anything.
func (e *Engine) CheckMemory() error { return e.models.CheckMemory() }

// Generation changes whenever the index does, by this process or another.
func (e *Engine) Generation(ctx context.Context) (int64, error) { return e.index.Generation(ctx) }

// Unload frees the models, which load again when they are next needed. It does nothing,
// and reports false, while a call is under way.
func (e *Engine) Unload() bool {
	if !e.calls.TryLock() {
		return false
	}
	defer e.calls.Unlock()
	return e.models.Close() == nil
}

// Close cancels the calls under way, waits for them, and frees the models.
func (e *Engine) Close() error {
	e.close()
	e.calls.Lock()
	defer e.calls.Unlock()
	return errors.Join(e.index.Close(), e.models.Close())
}
