package text

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/abadojack/whatlanggo"
)

// English reports whether an English-only model can read s.
func English(s string) bool { return Language(s) == "English" }

// Chinese reports whether s is written in Chinese, Latin names aside.
func Chinese(s string) bool {
	kana := shareOf(s, func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) })
	return kana == 0 && shareOf(s, func(r rune) bool { return unicode.Is(unicode.Han, r) }) > otherScript
}

// otherScript is the share of letters that puts a text in another script than Latin.
const otherScript = 0.15

// Language returns the English name of the language of s, or "" if it is some
// language that is not English. Text in Latin letters that is too short to tell
// counts as English.
func Language(s string) string {
	other := func(r rune) bool { return !unicode.Is(unicode.Latin, r) }
	words := plainWord.FindAllString(s, 200)
	for i, w := range words {
		words[i] = w[1:]
	}
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimLeft(s, "¿ \n")), " ")
	english := countOf(append(words, first), englishWords)
	// English prose may give a name in its own script.
	if share := shareOf(s, other); share > otherScript && (share > 3*otherScript || english < 2 || Chinese(s) && share > 2*otherScript) {
		if Chinese(s) {
			return "Chinese"
		}
		return detect(strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !other(r) }), " "), "")
	}
	if name := byCommonWords(first, words, english); name != "" {
		return name
	}
	if len(words) < 8 || 10*english >= len(words) {
		return "English"
	}
	return detect(strings.Join(words, " "), "English")
}

func detect(s, unsure string) string {
	if info := whatlanggo.Detect(s); info.IsReliable() {
		return info.Lang.String()
	}
	return unsure
}

// plainWord leaves out names, codes and encoded data, which are in no language.
var plainWord = regexp.MustCompile(`\s\p{Ll}{2,20}\b`)

var englishWords = strings.Fields("the of and is to by with for from that which who what how when where why does did are were been this his born")

// A question is too short for a detector, but has a language's commonest words.
// These leave out what is also English, or is common in names.
var commonWords = []struct{ language, openers, words string }{
	{"German", "wer wie wann wo warum welche welcher welches welchen welchem wieviel wofür wozu womit woher wovon wodurch worauf wohin wem wen wessen weshalb wieso", "der die das ist sind und nicht ein eine einen wird werden wurde mit dem im zu auf bei nach muss darf kann ich viele lange oft den des von vom zum zur aus sich hatte haben wurden waren gibt einem einer eines durch oder auch als welche welcher welches welchen welchem"},
	{"French", "quel quelle quels quelles qui quand pourquoi combien où", "le les est sont et une des du pas dans pour avec sur que au aux doit faut"},
	{"Spanish", "cuál cuáles quién cuándo cuánto cuánta cuántos cuántas dónde cómo qué", "el los las es una para con por que fue debe tiene cada"},
	{"Italian", "quale quali quanti quante dove perché", "il gli della delle sono che una non con nel deve"},
	{"Portuguese", "qual quem quantos quantas onde", "os uma para com que foi em ao deve"},
	{"Dutch", "wat waar wanneer hoe hoeveel welke waarom", "het een niet zijn voor wordt moet"},
}

func byCommonWords(first string, words []string, english int) (language string) {
	best := max(1, 3*english, len(words)/8)
	for _, c := range commonWords {
		n := countOf(words, strings.Fields(c.words)) + 2*countOf([]string{first}, strings.Fields(c.openers))
		if n > best {
			language, best = c.language, n
		}
	}
	return language
}

func countOf(words, among []string) (n int) {
	for _, w := range words {
		if slices.Contains(among, w) {
			n++
		}
	}
	return n
}

// shareOf returns the share of the letters of s that match.
func shareOf(s string, match func(rune) bool) float64 {
	letters, matches := 0, 0
	for _, r := range s {
		if unicode.IsLetter(r) {
			letters++
			if match(r) {
				matches++
			}
		}
	}
	return float64(matches) / float64(max(letters, 1))
}
