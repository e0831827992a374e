package ocr

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A script is one that English's data cannot read, and the languages that can.
type script struct {
	letters *unicode.RangeTable
	langs   []string
}

// scripts are by the names that Tesseract gives them.
var scripts = map[string]script{
	"Han": {unicode.Han, []string{"chi_sim", "chi_tra"}}, "Japanese": {unicode.Hiragana, []string{"jpn"}}, "Hangul": {unicode.Hangul, []string{"kor"}},
	"Korean": {unicode.Hangul, []string{"kor"}}, "Cyrillic": {unicode.Cyrillic, []string{"rus", "ukr"}}, "Arabic": {unicode.Arabic, []string{"ara"}},
	"Hebrew": {unicode.Hebrew, []string{"heb"}}, "Greek": {unicode.Greek, []string{"ell"}}, "Thai": {unicode.Thai, []string{"tha"}},
	"Devanagari": {unicode.Devanagari, []string{"hin"}},
}

var scriptLine = regexp.MustCompile(`Script: (\w+)`)

// garbled reports whether a line has the shape of text, but words that Tesseract doubts, as English makes of Chinese.
func garbled(l line) bool {
	doubted, letters := 0, 0
	for _, w := range l {
		if w.confidence < sure && strings.ContainsFunc(w.text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			doubted, letters = doubted+1, letters+len(w.text)
		}
	}
	return doubted >= 2 && letters >= 6 || letters >= 12
}

// inOwnScript reads again a picture of which English garbled some lines, in the script that they
// seem to have. If the language for that is missing, it leaves them out, and says so.
func (s sheet) inOwnScript(english []line) ([]line, *content.Problem) {
	if !slices.ContainsFunc(english, garbled) {
		return english, nil
	}
	// A page that is mostly English is called Latin, so Chinese is always tried.
	found := scripts["Han"]
	if said, _ := s.tesseract(scriptOnly); scriptLine.MatchString(said) {
		if named, known := scripts[scriptLine.FindStringSubmatch(said)[1]]; known {
			found = named
		}
	}
	var best []line
	var missing *content.Problem
	for _, tried := range []script{found, scripts["Han"]} {
		for _, lang := range tried.langs {
			if problem := Check(lang); problem != nil {
				if missing == nil && lang == tried.langs[0] {
					missing = problem
				}
			} else if lines, err := s.lines(lang + "+" + defaultLang); err == nil && holds(lines, tried.letters) && confidence(lines...) > max(confidence(best...), confidence(english...)) {
				if best = lines; confidence(best...) > 88 {
					break
				}
			}
		}
		if best != nil || tried.letters == unicode.Han {
			break
		}
	}
	if best != nil {
		return best, nil
	}
	lost := count(english, func(l line) bool { return garbled(l) && confidence(l) < sure })
	if missing == nil || lost == 0 || 10*lost < len(english) {
		return english, nil
	}
	missing.Cause = "some lines are not English, and may be in another script, but " + missing.Cause
	return slices.DeleteFunc(english, func(l line) bool { return confidence(l) < sure }), missing
}

// holds reports whether some lines have a few letters of a script that Tesseract is sure of.
func holds(lines []line, letters *unicode.RangeTable) bool {
	n := 0
	for _, w := range slices.Concat(lines...) {
		for _, r := range w.text {
			if w.confidence > 85 && unicode.Is(letters, r) {
				n++
			}
		}
	}
	return n >= 4
}

func count(lines []line, is func(line) bool) (n int) {
	for _, l := range lines {
		if is(l) {
			n++
		}
	}
	return n
}
