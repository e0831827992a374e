package index

import (
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/structure"
	"github.com/gloss/gloss/internal/text"
)

// A quote is looked for this much further down a ranking, and among so many hits at most.
const quotedDepth, mostCompared = 40, 200

// isQuoted reports whether a passage is words that a message repeats from an earlier one.
func isQuoted(h Hit) bool {
	quote, ok := h.Blocks.At(structure.Quote, h.Start)
	return ok && quote.End >= h.End
}

// withoutRepeats lets words that replies quote take one place in a ranking: that of the message
// that first had them, if it is among the hits, and else that of the best quote.
func withoutRepeats(hits []Hit) (kept []Hit) {
	const repeated = 0.8
	runs, quoted := make([]map[string]bool, len(hits)), make([]bool, len(hits))
	for i, h := range hits {
		runs[i], quoted[i] = runsOf(h.Text), isQuoted(h)
	}
	taken := make([]bool, len(hits))
	for i, h := range hits {
		found, source, most := map[string]bool{}, i, 0
		for j, other := range hits {
			if !quoted[i] || other.Doc == h.Doc || quoted[j] && !taken[j] {
				continue
			}
			shared := 0
			for run := range runs[i] {
				if runs[j][run] {
					found[run], shared = true, shared+1
				}
			}
			if shared > most {
				source, most = j, shared
			}
		}
		if len(found) == 0 || float64(len(found)) < repeated*float64(len(runs[i])) {
			source = i
		}
		if !taken[source] {
			kept, taken[source] = append(kept, Hit{hits[source].Passage, h.Score}), true
		}
	}
	return kept
}

// runsOf returns each three words that follow one another, however the lines are wrapped.
func runsOf(s string) map[string]bool {
	words, runs := text.Words(s), map[string]bool{}
	for i := range max(len(words)-2, 0) {
		runs[strings.Join(words[i:i+3], " ")] = true
	}
	return runs
}

func anyQuoted(hits []Hit) bool { return slices.ContainsFunc(hits, isQuoted) }
