package models

import (
	"context"

	"github.com/gloss/gloss/kernels/onnx"
	"github.com/gloss/gloss/kernels/vec"
	"github.com/gloss/gloss/models/internal/encoder"
)

// Encoders reports whether this build can run the small models.
const Encoders = onnx.Available

// The inputs and results of the small models.
type (
	Pair       = encoder.Pair
	Entailment = encoder.Entailment
	Usage      = encoder.Usage
)

// A TextEmbedder is a loaded embedder, with the prefixes that it was trained on.
type TextEmbedder struct {
	model *encoder.Embedder
	entry Entry
}

// Embed returns a unit vector for each query or passage.
func (e *TextEmbedder) Embed(ctx context.Context, texts []string, query bool) ([][]float32, Usage, error) {
	prefix := e.entry.PassagePrefix
	if query {
		prefix = e.entry.QueryPrefix
	}
	prefixed := make([]string, len(texts))
	for i, text := range texts {
		prefixed[i] = prefix + text
	}
	return e.model.Embed(ctx, prefixed)
}

// Likeness returns the cosine of each pair's passage B with the query A, which all must share.
func (e *TextEmbedder) Likeness(ctx context.Context, pairs []Pair) (cosines []float32, _ Usage, _ error) {
	texts := []string{e.entry.QueryPrefix + pairs[0].A}
	for _, p := range pairs {
		texts = append(texts, e.entry.PassagePrefix+p.B)
	}
	vectors, usage, err := e.model.Embed(ctx, texts)
	for i := 1; err == nil && i < len(vectors); i++ {
		cosines = append(cosines, vec.Dot(vectors[0], vectors[i]))
	}
	return cosines, usage, err
}

// Count returns the tokens of a passage, and the most that Embed reads.
func (e *TextEmbedder) Count(text string) (tokens, limit int) {
	return e.model.Count(text), e.model.Limit() - e.model.Count(e.entry.PassagePrefix)
}

// Close frees the model.
func (e *TextEmbedder) Close() error { return e.model.Close() }

func (s *Set) encoderOptions() encoder.Options {
	return encoder.Options{LibDir: s.config.LibDir, Threads: s.config.Threads}
}

// Embedder returns the embedder for English text, or for other text.
func (s *Set) Embedder(ctx context.Context, english bool) (*TextEmbedder, error) {
	return load(ctx, s, Embedder, s.Spec(Embedder, english), func(local Local) (*TextEmbedder, error) {
		model, err := encoder.OpenEmbedder(local.Path, s.encoderOptions())
		return &TextEmbedder{model, local.Entry}, err
	})
}

// CrossEncoder returns the cross-encoder for English text, or for other text.
func (s *Set) CrossEncoder(ctx context.Context, english bool) (*encoder.CrossEncoder, error) {
	return load(ctx, s, CrossEncoder, s.Spec(CrossEncoder, english), func(local Local) (*encoder.CrossEncoder, error) {
		return encoder.OpenCrossEncoder(local.Path, s.encoderOptions())
	})
}

// Judge returns the judge of an answer or of a draft, for English text or for other text.
func (s *Set) Judge(ctx context.Context, english, draft bool) (*encoder.Judge, error) {
	spec := s.Spec(Judge, english)
	if draft {
		spec = s.DraftJudge(english)
	}
	return load(ctx, s, Judge, spec, func(local Local) (*encoder.Judge, error) {
		return encoder.OpenJudge(local.Path, s.encoderOptions())
	})
}
