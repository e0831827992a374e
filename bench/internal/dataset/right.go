package dataset

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gloss/gloss/internal/figure"
	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/internal/text"
)

// A Rule says when an answer is right.
type Rule string

// The rules.
const (
	ByF1         Rule = "f1"         // the short answer has an F1 of 0.5, or is the same figure
	ByLabel      Rule = "label"      // the short answer gives the label, whatever else it says
	ByWords      Rule = "words"      // half of the label's words are in what is shown
	ByCharacters Rule = "characters" // 0.7 of the label's characters are in what is shown
)

// Rules lists them.
var Rules = []Rule{ByF1, ByLabel, ByWords, ByCharacters}

var publicSets = map[string]Rule{
	"cuad": ByLabel, "mmlongbench": ByLabel, "wtq": ByLabel, "tatqa": ByLabel,
	"emanual": ByWords, "multifieldqa-zh": ByCharacters, "dureader-checklist": ByCharacters,
}

// RuleFor returns the rule of the public set that a file's folder is named after, or else ByF1.
func RuleFor(questions string) Rule {
	absolute, _ := filepath.Abs(questions)
	if rule, known := publicSets[strings.ToLower(filepath.Base(filepath.Dir(absolute)))]; known {
		return rule
	}
	return ByF1
}

// A Reply is one claim of an answer.
type Reply struct {
	Short, Text string
	Quotes      []string
	// Absent says that the claim is that the document has no such thing.
	Absent bool
}

// Right reports whether a reply answers a question rightly.
func (rule Rule) Right(q Question, r Reply) bool {
	switch {
	case len(q.Answers) == 0:
		return strings.HasSuffix(q.Type, "-absent") && (r.Absent || slices.Contains([]string{"no", "none"}, match.Normal(r.Short)))
	case r.Absent || r.Short == "":
		return false
	case q.Type == "clause-present":
		return match.Normal(r.Short) == "yes" && overlap(r.Quotes, q.Evidence)
	}
	shown := r.Short + "\n" + r.Text + "\n" + strings.Join(r.Quotes, "\n")
	return slices.ContainsFunc(q.Answers, func(label string) bool {
		switch rule {
		case ByWords:
			return share(text.Words(label), text.Words(shown)) >= 0.5
		case ByCharacters:
			return share(characters(label), characters(shown)) >= 0.7
		case ByLabel:
			return gives(r.Short, label)
		}
		_, f1 := match.Score(r.Short, []string{label})
		return f1 >= 0.5 && !otherFigures(r.Short, label) || isFigure(label) && gives(r.Short, label)
	})
}

// gives reports whether an answer has a label's date, or else its figures, or else its words.
func gives(answer, label string) bool {
	if want, _ := figure.DateIn(label); want.Day > 0 {
		got, _ := figure.DateIn(answer)
		return got == want
	}
	words := strings.Fields(match.Normal(label))
	if want := figure.Firm(label); len(want) > 0 && len(words) <= 3*len(want) {
		got := figure.In(answer)
		for _, scale := range []string{"thousand", "million", "billion"} { // a label may leave it out
			got = append(got, figure.In(strings.ReplaceAll(answer, scale, ""))...)
		}
		return !slices.ContainsFunc(want, func(f figure.Figure) bool { return !f.Among(got) })
	}
	return share(words, strings.Fields(match.Normal(answer))) >= 0.8 && !otherFigures(answer, label)
}

func isFigure(label string) bool {
	figures := figure.Firm(label)
	return len(figures) == 1 && len(text.Words(label)) <= len(text.Words(figures[0].Written))
}

// otherFigures reports whether both have figures, and none in common.
func otherFigures(answer, label string) bool {
	got, want := figure.Firm(answer), figure.Firm(label)
	return len(got) > 0 && len(want) > 0 && !slices.ContainsFunc(want, func(f figure.Figure) bool { return f.Among(got) })
}

// overlap reports whether a quote and a labelled span share a run of eight words, or all
// the words of the shorter.
func overlap(quotes, spans []string) bool {
	for _, quote := range quotes {
		for _, span := range spans {
			a, b := text.Words(quote), text.Words(span)
			n, joined := min(8, len(a), len(b)), " "+strings.Join(b, " ")+" "
			for i := 0; n >= min(4, len(b)) && n > 0 && i+n <= len(a); i++ {
				if strings.Contains(joined, " "+strings.Join(a[i:i+n], " ")+" ") {
					return true
				}
			}
		}
	}
	return false
}

func characters(s string) []string { return strings.Split(strings.Join(text.Words(s), ""), "") }

// share returns how much of wanted is among others.
func share(wanted, others []string) float64 {
	n := 0
	for _, w := range wanted {
		if slices.Contains(others, w) {
			n++
		}
	}
	return float64(n) / float64(max(len(wanted), 1))
}
