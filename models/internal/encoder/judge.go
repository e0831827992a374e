package encoder

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/gloss/gloss/kernels/onnx"
)

// A Judge tells whether a premise entails a hypothesis.
type Judge struct {
	*encoder
	labels []label // by output
}

// An Entailment is three probabilities that sum to 1, or none if Unjudged. A
// model that knows only "entailment" and "not_entailment" never contradicts.
type Entailment struct {
	Entail, Neutral, Contradict float64
	Unjudged                    string // why nothing was judged, if so
}

const noRoom = "it is too long for the judge"

type label int

const (
	entail label = iota
	neutral
	contradict
)

var labelNames = map[string]label{
	"entailment": entail, "neutral": neutral, "contradiction": contradict,
	"not_entailment": neutral, "non_entailment": neutral,
}

// OpenJudge opens the model in dir, whose config.json must name its labels.
func OpenJudge(dir string, o Options) (*Judge, error) {
	e, err := open(dir, o)
	if err != nil {
		return nil, err
	}
	var labels []label
	for i := range e.width {
		if l, ok := labelNames[strings.ToLower(e.config.Labels[i])]; ok {
			labels = append(labels, l)
		}
	}
	if e.model.PerToken() || e.width < 2 || len(labels) != e.width || !slices.Contains(labels, entail) {
		return nil, e.refuse("an entailment judge", "the labels entailment, neutral and contradiction, named in config.json's id2label")
	}
	return &Judge{e, labels}, nil
}

// Judge weighs each hypothesis B against its premise A. The end of a premise may
// be cut, but a hypothesis never is: one that does not fit beside its premise,
// or at least an eighth of the room filled with it, is Unjudged.
func (j *Judge) Judge(ctx context.Context, pairs []Pair) ([]Entailment, Usage, error) {
	results, room := make([]Entailment, len(pairs)), j.pairRoom()
	usage, err := j.run(ctx, len(pairs), func(i int) onnx.Sequence {
		premise, hypothesis := j.tokenizer.Encode(pairs[i].A, room), j.tokenizer.Encode(pairs[i].B, room+1)
		left := room - len(hypothesis)
		if left < min(len(premise), max(room/8, 1)) {
			results[i].Unjudged = noRoom
			return onnx.Sequence{}
		}
		return sequence(j.tokenizer.Pair, premise[:min(len(premise), left)], hypothesis)
	}, func(i int, logits []float32) {
		results[i] = j.softmax(logits)
	})
	if err != nil {
		return nil, usage, err
	}
	return results, usage, nil
}

func (j *Judge) softmax(logits []float32) Entailment {
	var weights [3]float64
	top := slices.Max(logits)
	for i, logit := range logits {
		weights[j.labels[i]] += math.Exp(float64(logit - top))
	}
	total := weights[entail] + weights[neutral] + weights[contradict]
	return Entailment{Entail: weights[entail] / total, Neutral: weights[neutral] / total, Contradict: weights[contradict] / total}
}
