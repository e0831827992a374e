package figure

import (
	"slices"
	"strings"
)

var denominators = map[string]float64{"half": 2, "halves": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}

// readFraction reads the fraction that tokens start with, such as "a quarter", "two-thirds",
// "half", 三分之一 or 一半, and says how many tokens that took.
func readFraction(tokens []string) (value float64, n int, ok bool) {
	at := func(i int) string {
		if i < len(tokens) {
			return tokens[i]
		}
		return ""
	}
	if at(0) == "half" {
		return 0.5, 1, true
	} else if at(0) == "一" && at(1) == "半" {
		return 0.5, 2, true
	}
	first, n := readNumber(tokens)
	if first > 0 && at(n) == "分" && at(n+1) == "之" {
		if parts, m := readNumber(tokens[n+2:]); m > 0 && first != 100 {
			return parts / first, n + 2 + m, true
		}
	}
	article := at(0) == "a"
	if article {
		first, n = 1, 1
	}
	if at(n) == "-" {
		n++
	}
	word := strings.TrimSuffix(at(n), "s")
	whole := max(denominators[word], denominators[at(n)])
	// "A third party" and "two third parties" hold no fraction, and "a third of it" does.
	ordinal := word != "half" && word != "quarter" && word == at(n) && at(n-min(n, 1)) != "-" && isWord(at(n+1)) && at(n+1) != "of"
	if n == 0 || whole == 0 || first >= whole || ordinal {
		return 0, 0, false
	}
	return first / whole, n + 1, true
}

func isWord(token string) bool { return token != "" && isLetter(token[0]) }

// ofPeriod reports whether what comes before a fraction makes it a stretch of time, as in
// "the first half" and "once a quarter".
func ofPeriod(before []string) bool {
	return len(before) > 0 && slices.Contains([]string{"first", "second", "latter", "once", "twice", "times"}, before[len(before)-1])
}
