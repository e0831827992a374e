package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gloss/gloss/bench/internal/dataset"
	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/private"
)

// PairsRequest is an evaluation of Verify on labelled premises and hypotheses.
type PairsRequest struct {
	Pairs   string // the file
	Skip, N int
	Options engine.Options // its index is not used
	// Dir, if set, gets a results.jsonl for Calibrate, with the pairs that are one claim. One that
	// is partly supported is wrong there.
	Dir     string
	OnEvent func(engine.Event)
}

// PairsSummary says how often Verify found every sentence of a hypothesis supported.
type PairsSummary struct {
	N int `json:"n"`
	// BalancedAccuracy is the mean of the shares of true hypotheses accepted and of
	// false ones refused, and Margin half the width of its 95% interval. A partly
	// supported hypothesis counts as neither.
	BalancedAccuracy *float64 `json:"balanced_accuracy"`
	Margin           *float64 `json:"balanced_accuracy_margin"`
	// Accepted is the share for each label.
	Accepted map[string]float64 `json:"accepted"`
}

// EvalPairs indexes the premises in a temporary folder, and verifies each hypothesis
// against its own.
func EvalPairs(ctx context.Context, req PairsRequest) (*PairsSummary, error) {
	pairs, err := dataset.ReadPairs(req.Pairs)
	if err != nil {
		return nil, err
	}
	if pairs, err = choose(req.Pairs, pairs, req.Skip, req.N); err != nil {
		return nil, err
	}
	var premises []dataset.Paragraph
	for i, p := range pairs {
		premises = append(premises, dataset.Paragraph{ID: strconv.Itoa(i), Text: p.Premise})
	}
	e, done, err := openOn(ctx, req.Options, premises, req.OnEvent)
	if err != nil {
		return nil, err
	}
	defer done()
	byLabel := map[string]sample{}
	var accepted, refused sample
	var lines bytes.Buffer
	for i, p := range pairs {
		req.OnEvent(engine.Event{Stage: "judge", Done: int64(i), Total: int64(len(pairs))})
		result, err := e.Verify(ctx, engine.VerifyRequest{Text: p.Hypothesis, Scope: engine.Scope{IDs: []string{strconv.Itoa(i)}}})
		if err != nil {
			return nil, fmt.Errorf("pair %d: %w", req.Skip+i+1, err)
		}
		stands := !slices.ContainsFunc(result.Sentences, func(s engine.Sentence) bool { return s.Verdict != engine.Supported })
		if len(result.Sentences) == 1 {
			answer := &engine.Answer{Sentences: result.Sentences, Calibration: result.Calibration}
			json.NewEncoder(&lines).Encode(Result{ID: strconv.Itoa(req.Skip + i + 1), Question: p.Hypothesis, Right: []bool{p.Truth > 0}, Answer: answer})
		}
		own := byLabel[p.Label]
		own.count(stands)
		if byLabel[p.Label] = own; p.Truth > 0 {
			accepted.count(stands)
		} else if p.Truth < 0 {
			refused.count(!stands)
		}
	}
	s := &PairsSummary{N: len(pairs), Accepted: map[string]float64{}}
	for label, own := range byLabel {
		s.Accepted[label] = *own.mean()
	}
	if len(accepted) > 1 && len(refused) > 1 {
		s.BalancedAccuracy, s.Margin = new((*accepted.mean()+*refused.mean())/2), new(math.Hypot(*accepted.margin(), *refused.margin())/2)
	}
	if req.Dir == "" {
		return s, nil
	} else if err := os.MkdirAll(req.Dir, 0o700); err != nil {
		return nil, err
	}
	return s, private.WriteFile(filepath.Join(req.Dir, "results.jsonl"), lines.Bytes())
}
