package dataset

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// Pair is a hypothesis, and how it stands against its premise.
type Pair struct {
	Premise, Hypothesis, Label string
	// Truth is 1 if the premise supports it, -1 if not, and 0 if in part.
	Truth int `json:"-"`
}

var truths = map[string]int{"entailment": 1, "supported": 1, "partially_supported": 0, "neutral": -1, "contradiction": -1, "not_supported": -1}

// untokenise undoes the Penn Treebank's spelling, in which FEVER comes.
var untokenise = strings.NewReplacer("-LRB- ", "(", " -RRB-", ")", "-LSB- ", "[", " -RSB-", "]", " ,", ",", " .", ".", " ;", ";", " 's ", "'s ", " n't", "n't", " -- ", " – ", "``", `"`)

// ReadPairs reads a JSONL file of {premise, hypothesis, label}.
func ReadPairs(path string) (pairs []Pair, _ error) {
	content, err := text.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(content, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var p Pair
		if err := json.Unmarshal([]byte(line), &p); err != nil || len(text.Words(p.Premise)) == 0 || len(text.Words(p.Hypothesis)) == 0 {
			return nil, fmt.Errorf("%s, line %d: expected one JSON object with premise, hypothesis and label", path, i+1)
		}
		var known bool
		p.Premise, p.Hypothesis = untokenise.Replace(p.Premise), untokenise.Replace(p.Hypothesis)
		p.Label = strings.ToLower(strings.TrimSpace(p.Label))
		if p.Truth, known = truths[p.Label]; !known {
			return nil, fmt.Errorf("%s, line %d: the label %q is not entailment, neutral, contradiction, supported, partially_supported or not_supported", path, i+1, p.Label)
		}
		pairs = append(pairs, p)
	}
	return pairs, nil
}
