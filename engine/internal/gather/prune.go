package gather

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// keptSentences is how many sentences stay beside a passage's first.
const keptSentences = 2

var (
	// A procedure in running text is read whole, as a list is: one that lacks a step is wrong.
	// Its sentences open with a word of order, or with a verb and its object.
	sequence = regexp.MustCompile(`(?:^|[.!?:]\s+)(?:First|Then|Next|Finally|After that|Afterwards)\b|首先|然后|接着|最后|随后`)
	command  = regexp.MustCompile(`^(\p{Lu}\p{Ll}+) (?:the|an?|all|both|each|any|it|your|off|out|up|down)\b`)
	notVerb  = regexp.MustCompile(`^(?:In|On|At|As|By|Of|To|For|From|With|If|When|While|After|Before|During|Since|Until|Under|Over|Among|Although|Though|Despite|Because|But|And|Like|Unlike|Upon|Within|Throughout|Both|All|Today|Later|Once|Also)$|(?:ing|ed|ly)$`)
	// A prohibition or an exception can reverse the sentences around it.
	caveat = regexp.MustCompile(`(?i)\b(?:never|do not|don't|must not|shall not|may not|does not apply|except|unless|only if|provided that|subject to|notwithstanding)|切勿|请勿|禁止|严禁|不得|除非|除外|例外|但|不适用`)
)

// prune leaves a language model to read of each passage its first sentence, those that bear
// most on the query or name another of the passages, and every step, warning and exception.
func prune(ctx context.Context, e env.Env, query string, passages []*evidence.Passage) error {
	var pairs []models.Pair
	optional := make([][]evidence.Sentence, len(passages))
	for i, p := range passages {
		// The multilingual cross-encoder too often misses the sentence with the answer.
		if i > 0 || text.English(p.Text) {
			optional[i] = prunable(p)
		}
		for _, s := range optional[i] {
			pairs = append(pairs, models.Pair{A: query, B: p.Label() + ": " + s.Text()})
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	scores, err := e.Models.Score(ctx, evidence.English(query, passages), pairs)
	if err != nil {
		return err
	}
	for i, sentences := range optional {
		if n := len(sentences); n > 0 {
			passages[i].Pruned, scores = leastWanted(sentences, scores[:n], otherTitles(passages[i], passages)), scores[n:]
		}
	}
	return nil
}

// prunable returns a passage's sentences after the first, or nil if it must be read whole.
func prunable(p *evidence.Passage) []evidence.Sentence {
	sentences := p.Sentences()
	known := text.English(p.Text) || text.Chinese(p.Text) // the languages that caveat knows
	structured := p.Blocks.Overlap(index.TableRows, p.Start, p.End) || p.Blocks.Overlap(index.Code, p.Start, p.End) || p.Blocks.StartIn(index.Clause, p.Start, p.End)
	if len(sentences) <= 1+keptSentences || !known || structured || HasSteps(p.Passage) {
		return nil
	}
	return sentences[1:]
}

func isCommand(sentence string) bool {
	m := command.FindStringSubmatch(sentence)
	return m != nil && !notVerb.MatchString(m[1])
}

// leastWanted returns where the sentences that go start.
func leastWanted(sentences []evidence.Sentence, scores []float32, titles []string) (starts []int) {
	least := slices.SortedFunc(slices.Values(scores), func(a, b float32) int { return cmp.Compare(b, a) })[keptSentences-1]
	for i, s := range sentences {
		folded := text.Fold(s.Text())
		links := slices.ContainsFunc(titles, func(title string) bool { return strings.Contains(folded, title) })
		if scores[i] < least && !links && !s.Warns() && !caveat.MatchString(s.Text()) {
			starts = append(starts, s.Start)
		}
	}
	return starts
}

// otherTitles returns the folded titles of the other documents among passages,
// without a qualifier in brackets.
func otherTitles(own *evidence.Passage, passages []*evidence.Passage) (titles []string) {
	for _, p := range passages {
		if title, _, _ := strings.Cut(text.Fold(p.Title), " ("); title != "" && !strings.Contains(text.Fold(own.Title), title) {
			titles = append(titles, title)
		}
	}
	return titles
}
