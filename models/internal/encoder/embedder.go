package encoder

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gloss/gloss/kernels/onnx"
)

// An Embedder turns texts into vectors.
type Embedder struct {
	*encoder
	pool  pooling
	limit int
	lower bool
}

// OpenEmbedder opens the model in dir, with the settings of its
// sentence_bert_config.json and 1_Pooling/config.json if it has them.
func OpenEmbedder(dir string, o Options) (*Embedder, error) {
	e, err := open(dir, o)
	if err != nil {
		return nil, err
	}
	if !e.model.PerToken() || e.width != e.config.Hidden {
		return nil, e.refuse("an embedder", fmt.Sprintf("its hidden state, of width %d, for each token", e.config.Hidden))
	}
	var settings struct {
		Length int  `json:"max_seq_length"`
		Lower  bool `json:"do_lower_case"`
	}
	pool, err := readPooling(dir)
	if err = errors.Join(err, readJSON(filepath.Join(dir, "sentence_bert_config.json"), &settings)); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	length, overhead := e.config.positions(), e.tokenizer.Single.Overhead()
	if settings.Length > overhead {
		length = min(length, settings.Length)
	}
	return &Embedder{encoder: e, pool: pool, limit: length - overhead, lower: settings.Lower}, nil
}

// Embed returns a vector of unit length for each text. Tokens past Limit are
// not read. A prefix that the model expects is the caller's to add.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, Usage, error) {
	vectors := make([][]float32, len(texts))
	usage, err := e.run(ctx, len(texts), func(i int) onnx.Sequence {
		return sequence(e.tokenizer.Single, e.tokenizer.Encode(e.fold(texts[i]), e.limit))
	}, func(i int, states []float32) {
		vectors[i] = e.pool.vector(states, e.width)
	})
	if err != nil {
		return nil, usage, err
	}
	return vectors, usage, nil
}

// Count returns the number of tokens in text, to compare with Limit.
func (e *Embedder) Count(text string) int { return e.tokenizer.Count(e.fold(text)) }

// Limit returns how many tokens of a text Embed reads.
func (e *Embedder) Limit() int { return e.limit }

func (e *Embedder) fold(text string) string {
	if e.lower {
		return strings.ToLower(text)
	}
	return text
}
