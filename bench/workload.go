package bench

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

const (
	prefillTokens = 512
	decodeTokens  = 32
	sequences     = 15
	sequenceSteps = 12
)

// filler returns n words that are one token each in any common vocabulary. No two
// calls start alike, so no prompt cache can hit.
func filler(n int) string {
	words := strings.Fields("the of and to in is for on with as by at from that it was are be this or an which one all not have has will can more time year day water house work part place")
	var b strings.Builder
	for range n {
		b.WriteString(" " + words[rand.IntN(len(words))])
	}
	return b.String()
}

// loadLanguage loads a generator or reranker, and returns the work that measures it.
func loadLanguage(ctx context.Context, set *models.Set, m *ModelSpeed) (work func() error, err error) {
	model, err := set.Language(ctx, m.role)
	if err != nil {
		return nil, err
	}
	m.Name, m.path, m.backend = model.Name, model.Path, model.Backend
	return func() error {
		// Decoding comes first, and so warms the model up, or makes a server load it.
		decode, err := decodeRate(ctx, model, 1, decodeTokens)
		if err != nil {
			return err
		}
		const markup = 12 // about what a chat template adds
		usage, seconds, err := timed(ctx, model, lm.Request{Prompt: []lm.Part{{Role: lm.User, Text: filler(prefillTokens - markup)}}, Max: 1, Fresh: true})
		if err != nil {
			return err
		}
		m.Prefill, m.Decode = m.Prefill.with(float64(usage.Read)/seconds), m.Decode.with(decode)
		if model.Native == nil {
			return nil // how a server batches is its own setting
		}
		if model.Native.Placement.GPU == "" {
			m.operations, m.bytes = m.operations.with(usage.FLOPs/seconds), m.bytes.with(decode*float64(model.Native.Bytes))
		}
		batched, err := decodeRate(ctx, model, sequences, sequenceSteps)
		m.Decode15 = m.Decode15.with(batched)
		return err
	}, nil
}

// decodeRate returns the tokens a second that n sequences write together. Their
// prompts are read beforehand, so only the steps are timed.
func decodeRate(ctx context.Context, model lm.Model, n, steps int) (float64, error) {
	requests := make([]lm.Request, n)
	for i := range requests {
		requests[i] = lm.Request{Max: 1, Prompt: []lm.Part{
			{Role: lm.User, Text: "Count up to 900."}, {Role: lm.Assistant, Text: fmt.Sprintf("%d, %d,", 100+10*i, 101+10*i)},
		}}
	}
	if _, _, err := timed(ctx, model, requests...); err != nil {
		return 0, err
	}
	for i := range requests {
		requests[i].Max = steps
	}
	usage, seconds, err := timed(ctx, model, requests...)
	if err == nil && usage.Written == 0 {
		err = errors.New("the server reports no token counts")
	}
	return float64(usage.Written) / seconds, err
}

func timed(ctx context.Context, model lm.Model, requests ...lm.Request) (usage lm.Usage, seconds float64, err error) {
	started := time.Now()
	replies, err := model.Run(ctx, requests...)
	for _, reply := range replies {
		usage.Add(reply.Usage)
	}
	return usage, time.Since(started).Seconds(), err
}

// loadEncoder loads a small model, and returns the work that measures it on
// passages, or pairs, of 150 tokens.
func loadEncoder(ctx context.Context, set *models.Set, m *ModelSpeed) (work func() error, err error) {
	const items = 16
	pairs := slices.Repeat([]models.Pair{{A: filler(20), B: filler(127)}}, items)
	var run func() error
	switch m.role {
	case models.Embedder:
		model, loadErr := set.Embedder(ctx, true)
		err, run = loadErr, func() error {
			_, _, err := model.Embed(ctx, slices.Repeat([]string{filler(148)}, items), false)
			return err
		}
	case models.CrossEncoder:
		model, loadErr := set.CrossEncoder(ctx, true)
		err, run = loadErr, func() error {
			_, _, err := model.Score(ctx, pairs)
			return err
		}
	default:
		model, loadErr := set.Judge(ctx, true, false)
		err, run = loadErr, func() error {
			_, _, err := model.Judge(ctx, pairs)
			return err
		}
	}
	return func() error {
		started := time.Now()
		err := run()
		m.PerSecond = m.PerSecond.with(items / time.Since(started).Seconds())
		return err
	}, err
}
