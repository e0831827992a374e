//go:build ORT

package onnx

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/knights-analytics/hugot"
	"github.com/knights-analytics/hugot/options"
	ort "github.com/yalue/onnxruntime_go"

	"github.com/gloss/gloss/internal/native"
)

// Available reports whether this build can run models.
const Available = true

var starting sync.Mutex // ONNX Runtime has one environment a process

// start loads ONNX Runtime, unless Gloss or the program around it already has.
// A failed start can be tried again.
func start(libDir string) error {
	starting.Lock()
	defer starting.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	dir, err := native.Dir(libDir)
	if err != nil {
		return err
	}
	if _, err := hugot.NewORTSession(options.WithOnnxLibraryPath(dir)); err != nil {
		return fmt.Errorf("load ONNX Runtime from %s (`make build` puts it there): %w", dir, err)
	}
	return ort.SetEnvironmentLogLevel(ort.LoggingLevelFatal)
}

// newSession opens a model by path, so that weights kept beside it are mapped
// and not copied. hugot's own loader would change the working directory, load
// the model twice, and give every model the same number of threads.
func newSession(path string, sig signature, threads int) (*ort.DynamicAdvancedSession, error) {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	o, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer o.Destroy()
	err = errors.Join(
		o.SetLogSeverityLevel(ort.LoggingLevelFatal), // errors come back as values
		o.SetIntraOpNumThreads(threads),
		o.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"), // the language model shares the cores
		o.SetMemPattern(false),                                          // a plan per input shape, and shapes rarely repeat
		o.SetCpuMemArena(true),                                          // without it malloc fragments, to several times the memory
	)
	if err != nil {
		return nil, err
	}
	return ort.NewDynamicAdvancedSession(path, sig.inputs, []string{sig.output}, o)
}
