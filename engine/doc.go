// Package engine answers questions from a person's own documents, offline, and
// shows its evidence. It is Gloss's only supported Go API.
//
// Every quote is cut from the source by offset; no model writes one. An answer
// is Supported only if it passed the checks against that source text. "Not found"
// is a result, not an error.
//
// Open an Engine, Add files, then Ask, Search or Verify. Models are fetched and
// loaded when first needed, and stay loaded until Close. An Engine is safe for
// concurrent use, and concurrent questions share the generator's batches.
//
// Build with -tags ORT, and have the native libraries where Options.LibDir says.
// Without the tag, search is by keyword and answers are Unchecked.
// The ollama module is pinned to the version that those libraries were built
// from: a program that needs a newer one cannot import this package.
package engine
