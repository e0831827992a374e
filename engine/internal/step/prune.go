package step

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/kind"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// keptSentences is how many sentences stay beside a passage's first.
const keptSentences = 2

var (
	// A list, a table, numbered clauses or code is read whole: a procedure lacking a step is wrong.
	structured = regexp.MustCompile("(?m)^\\s*(?:[-*•] |\\||```|\\d+(?:\\.\\d+)+ |\\(?(?:\\d+|[a-z])[.)] |\\d+[、．）]|[（(][\\d一二三四五六七八九十]+[）)]|(?i:step) \\d|第.{1,3}步)")
	// So is a procedure in running text.
	// Its sentences open with a word of order, or with a verb and its object.
	sequence = regexp.MustCompile(`(?:^|[.!?:]\s+)(?:First|Then|Next|Finally|After that|Afterwards)\b|首先|然后|接着|最后|随后`)
	command  = regexp.MustCompile(`^(\p{Lu}\p{Ll}+) (?:the|an?|all|both|each|any|it|your|off|out|up|down)\b`)
	notVerb  = regexp.MustCompile(`^(?:In|On|At|As|By|Of|To|For|From|With|If|When|While|After|Before|During|Since|Until|Under|Over|Among|Although|Though|Despite|Because|But|And|Like|Unlike|Upon|Within|Throughout|Both|All|Today|Later|Once|Also)$|(?:ing|ed|ly)$`)
	// A question about how to do something wants all of it.
	howTo = regexp.MustCompile(`(?i)\bhow (?:do|to|can|should|would)\b|\b(?:steps|procedure|instructions)\b|如何|怎么|怎样|步骤|流程`)
	// A warning or an exception can reverse the sentences around it.
	caveat = regexp.MustCompile(`(?i)\b(?:warning|caution|danger|important:|note:|never|do not|don't|must not|shall not|may not|does not apply|except|unless|only if|provided that|subject to|notwithstanding)|警告|注意|危险|危險|小心|切勿|请勿|禁止|严禁|不得|除非|除外|例外|但|不适用`)
)

// Prune sets what a language model reads of each passage: its first sentence,
// those that bear most on the query or name another of the passages, and every
// step, warning and exception. The judge still sees the whole text.
func (r *Run) Prune(ctx context.Context, query string, passages []*Passage) error {
	if howTo.MatchString(r.Question) || r.Kind == kind.Explanation || r.Skips(StageShortlist, Pruning) {
		return nil
	}
	defer r.Meter.Enter(StageShortlist)()
	var pairs []models.Pair
	split := make([][]string, len(passages))
	for i, p := range passages {
		// The multilingual cross-encoder too often misses the sentence with the answer.
		if i > 0 || text.English(p.Text) {
			split[i] = prunable(p.Text)
		}
		for k, sentence := range split[i] {
			if k > 0 {
				pairs = append(pairs, models.Pair{A: query, B: p.Label() + ": " + sentence})
			}
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	scores, err := r.Models.Score(ctx, english(query, passages), pairs)
	if err != nil {
		return err
	}
	for i, sentences := range split {
		if n := len(sentences) - 1; n > 0 {
			passages[i].Shown, scores = prune(sentences, scores[:n], titlesBeside(passages[i], passages)), scores[n:]
		}
	}
	return nil
}

// prunable returns the sentences of a passage, or nil if it must be read whole.
func prunable(passage string) (sentences []string) {
	for _, span := range text.Sentences(passage) {
		sentence := passage[span.Start:span.End]
		if isCommand(sentence) {
			return nil
		}
		sentences = append(sentences, sentence)
	}
	known := text.English(passage) || text.Chinese(passage) // the languages that caveat knows
	if len(sentences) <= 1+keptSentences || !known || structured.MatchString(passage) || sequence.MatchString(passage) {
		return nil
	}
	return sentences
}

func isCommand(sentence string) bool {
	m := command.FindStringSubmatch(sentence)
	return m != nil && !notVerb.MatchString(m[1])
}

// prune joins the sentences that stay. scores are those of all but the first.
func prune(sentences []string, scores []float32, titles []string) string {
	least := slices.SortedFunc(slices.Values(scores), func(a, b float32) int { return cmp.Compare(b, a) })[keptSentences-1]
	kept := sentences[:1:1]
	for i, s := range sentences[1:] {
		folded := text.Fold(s)
		links := slices.ContainsFunc(titles, func(title string) bool { return strings.Contains(folded, title) })
		if scores[i] >= least || links || caveat.MatchString(s) {
			kept = append(kept, s)
		}
	}
	return strings.Join(kept, " ")
}

// titlesBeside returns the folded titles of the other documents among passages,
// without a qualifier in brackets.
func titlesBeside(own *Passage, passages []*Passage) (titles []string) {
	for _, p := range passages {
		if title, _, _ := strings.Cut(text.Fold(p.Title), " ("); title != "" && !strings.Contains(text.Fold(own.Title), title) {
			titles = append(titles, title)
		}
	}
	return titles
}
