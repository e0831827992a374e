package engine

import (
	"fmt"
	"reflect"
	"time"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/index"
)

// Scope limits a request to the documents that pass all its filters, which apply
// before ranking. The zero value is the whole index.
type Scope struct {
	// In lists files and folders.
	In []string
	// Types lists extensions such as "pdf", and the kinds "text", "markdown", "word",
	// "sheet", "slides", "mail", "picture" and "code".
	Types []string
	// After, which is included, and Before, which is not, bound a document's own date,
	// or else the time when its file was last changed. A zero time is no bound.
	After, Before time.Time
	// Where gives, for keys of front matter, mail headers, JSONL fields and tags, the
	// values of which a document must have one. Case and accents are ignored.
	Where map[string][]string
	// IDs lists records of corpora and mailboxes. A file that is one document has the ID "".
	IDs []string
	// Within is a limit of access: clean absolute paths, compared by whole components, beyond
	// which nothing exists. Unlike In, it may name what is not indexed.
	Within []string
}

// realm names the requests that may share the KV cache of their questions and passages.
func (s Scope) realm() string { return fmt.Sprintf("%q%q", s.Within, s.In) }

func (e *Engine) view(s Scope) *index.View { return e.index.View(index.Scope(s)) }

// corpus returns what a question or a search reads.
func (e *Engine) corpus(s Scope) (env.Corpus, error) {
	if e.retriever == nil {
		return e.view(s), nil
	}
	if !reflect.ValueOf(s).IsZero() {
		return nil, invalid("a retrieval server searches all that it has, so it takes no scope")
	}
	return e.retriever, nil
}
