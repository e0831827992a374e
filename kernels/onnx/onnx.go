// Package onnx runs text encoders on hugot's ONNX Runtime backend. Callers
// bring their own token ids. Only package engine is the supported Go API.
//
// The backend is compiled in by the build tag ORT; without it, Open returns
// [ErrUnavailable]. ONNX Runtime itself is loaded at run time, once, and stays
// for the life of the process. It writes nothing to the terminal, and its
// threads sleep between calls.
//
// With that tag hugot links -ltokenizers, a Rust library that Gloss never calls.
// This package satisfies the linker with an empty archive and weak stubs. They
// would shadow the real library, so a program that needs it adds the tag
// gloss_nostubs, which leaves them out.
package onnx

import "errors"

// ErrUnavailable is what Open returns when [Available] is false.
var ErrUnavailable = errors.New("this program was built without ONNX Runtime, which the embedder, cross-encoder and judge need: build it with `make build`, or pass `-tags ORT` to go")

// Options says where ONNX Runtime is and how much of the machine it may use.
type Options struct {
	// LibDir is the folder of native libraries; empty means the usual places.
	// The first Open that loads the runtime decides for the process.
	LibDir string
	// Threads is how many threads one Run uses; 0 means GOMAXPROCS.
	Threads int
}

// A Sequence is one input, control tokens included.
type Sequence struct {
	IDs   []uint32 // not empty
	Types []uint32 // the segment of each token; as long as IDs
}
