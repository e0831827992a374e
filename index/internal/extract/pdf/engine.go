package pdf

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/gloss/gloss/index/internal/extract/pdf/layout"
)

// engine is PDFium, compiled at its first use. That takes seconds, so the machine
// code is kept in the user's cache folder.
var engine = sync.OnceValues(func() (pdfium.Pool, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return start("")
	}
	return start(filepath.Join(dir, "gloss", "pdfium"))
})

// start does without a cache that cannot be read or written.
func start(cacheDir string) (pdfium.Pool, error) {
	config := webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal:      -1,                   // a PDF may have another attached
		FSConfig:      wazero.NewFSConfig(), // the default would show PDFium every file
		Stdout:        io.Discard,
		Stderr:        io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
	}
	if cacheDir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
			cached := config
			cached.RuntimeConfig = config.RuntimeConfig.WithCompilationCache(cache)
			if pool, err := webassembly.Init(cached); err == nil {
				return pool, nil
			}
			_ = os.RemoveAll(cacheDir) // so that a damaged cache slows only this run
		}
	}
	return webassembly.Init(config)
}

// A file is an open PDF. It has an instance of PDFium to itself, so a file that
// corrupts PDFium's memory cannot harm the next.
type file struct {
	pdfium.Pdfium
	doc references.FPDF_DOCUMENT
	// handles counts references to objects, which go-pdfium frees only with the instance.
	handles int
	fonts   map[string]layout.Style // by name
}

func open(ctx context.Context, pool pdfium.Pool, data []byte) (*file, error) {
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, err
	}
	doc, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		_ = instance.Close()
		return nil, err
	}
	return &file{Pdfium: instance, doc: doc.Document, fonts: map[string]layout.Style{}}, nil
}
