package papers

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/gloss/gloss/internal/match"
)

// RewardHypothesis is what a good note entails. The small judge tells good notes from bad ones
// better by this wording than by "X is the answer to Q".
func RewardHypothesis(question, gold string) string {
	return fmt.Sprintf("%s The answer is %s.", question, gold)
}

var information = regexp.MustCompile(`(?s)<information>.*?</information>`)

// ParseTrajectory returns the last note and answer of a trajectory. Retrieved text holds neither.
func ParseTrajectory(trajectory string) (note, answer string) {
	own := information.ReplaceAllString(trajectory, "")
	last := func(tag string) string {
		before := own[:max(strings.LastIndex(own, "</"+tag+">"), 0)]
		if i := strings.LastIndex(before, "<"+tag+">"); i >= 0 {
			return strings.TrimSpace(before[i+len(tag)+2:])
		}
		return ""
	}
	return last("summary"), last("answer")
}

// BaseReward is the reward for the answer and the note's form.
func BaseReward(answer, note string, gold []string) float64 {
	if strings.TrimSpace(answer) == "" || strings.TrimSpace(note) == "" {
		return 0
	}
	if exact, _ := match.Score(answer, gold); exact == 1 {
		return 1
	}
	if wellMarked(note) {
		return 0.1
	}
	return 0
}

// wellMarked reports whether a note has a *key* or -uncertain- span, and leaves none open.
func wellMarked(note string) bool {
	pairs := 0
	for _, mark := range "*-" {
		open, number := false, false
		runes := []rune(" " + strings.ReplaceAll(note, "**", "*") + " ")
		for i, r := range runes {
			if r != mark {
				continue
			}
			before, after := runes[i-1], runes[i+1]
			// A hyphen inside a word or a range, or a star inside a product, is text.
			inside := unicode.IsDigit(before) && unicode.IsDigit(after) || mark == '-' && inWord(before) && inWord(after)
			switch {
			case inside || before == mark || after == mark:
			case open && !unicode.IsSpace(before) && (mark == '*' || !inWord(after)):
				open, pairs = false, pairs+1
			case !unicode.IsSpace(after) && (mark == '*' || !inWord(before)):
				minus := mark == '-' && unicode.IsDigit(after) // or a mark, if one closes it
				if open && !number && !minus {
					return false
				}
				open, number = true, minus && (number || !open)
			}
		}
		if open && !number {
			return false
		}
	}
	return pairs > 0
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
