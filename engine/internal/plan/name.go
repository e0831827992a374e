package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/internal/text"
)

// A run is a range of a question's words.
type run struct{ from, to int }

// A name is a run that the headings of a few documents, its bearers, have too.
type name struct {
	run
	words              []string
	bearers, documents []int64
}

// namesIn returns the names among a question's words, the longest first.
func namesIn(asked []string, headings map[int64]string) (names []name) {
	documents, runs := slices.Sorted(maps.Keys(headings)), map[run]bool{}
	for _, d := range documents {
		for _, r := range runsIn(asked, text.Words(headings[d])) {
			runs[r] = true
		}
	}
	longestFirst := func(a, b run) int { return cmp.Or((b.to-b.from)-(a.to-a.from), a.from-b.from) }
	for _, r := range slices.SortedFunc(maps.Keys(runs), longestFirst) {
		n := name{run: r, words: asked[r.from:r.to]}
		n.bearers = slices.DeleteFunc(slices.Clone(documents), func(d int64) bool { return !n.within(headings[d]) })
		// Half of a name, such as a first name, may be another person's.
		part := slices.ContainsFunc(names, func(o name) bool { return n.short() && o.from <= r.from && r.to <= o.to })
		if !part && len(n.bearers) <= mostBearers && len([]rune(n.text())) >= 2 {
			names = append(names, n)
		}
	}
	return names
}

// runsIn returns the longest runs of asked, between its function words, that words has too.
func runsIn(asked, words []string) (runs []run) {
	for i, reached := 0, 0; i < len(asked); i++ {
		longest := 0
		for k := range words {
			n := 0
			for i+n < len(asked) && k+n < len(words) && !parts(asked[i+n]) && stands(asked[i+n], words[k+n]) {
				n++
			}
			longest = max(longest, n)
		}
		if longest > 0 && i+longest > reached {
			runs, reached = append(runs, run{i, i + longest}), i+longest
		}
	}
	return runs
}

// parts reports whether a word ends a name. Most Chinese function words are in names too.
func parts(word string) bool { return word == "的" || !text.Chinese(word) && match.FunctionWord(word) }

// stands reports whether a typed word stands for another: itself, or one that it cuts short.
func stands(typed, word string) bool {
	return typed == word || len(typed) >= 4 && typed[0] > '9' && strings.HasPrefix(word, typed)
}

func (n name) text() string { return joined(n.words) }

// joined puts a space between words, except between Chinese ones.
func joined(words []string) (s string) {
	for i, word := range words {
		if i > 0 && !(text.Chinese(word) && text.Chinese(words[i-1])) {
			s += " "
		}
		s += word
	}
	return strings.Join(strings.Fields(s), " ")
}

func (n name) short() bool { return len(n.words) == 1 || len(n.words) == 2 && text.Chinese(n.words[0]) }

func (n name) within(s string) bool {
	return slices.Contains(runsIn(n.words, text.Words(s)), run{0, len(n.words)})
}

// widens reports whether n, elsewhere in the question, has all of another's documents and more.
func (n name) widens(o name) bool {
	apart := o.to <= n.from || n.to <= o.from
	return apart && len(n.documents) > len(o.documents) && !slices.ContainsFunc(o.documents, func(d int64) bool { return !slices.Contains(n.documents, d) })
}

// lineIn returns the first short line of a heading that has the name, or else the name.
func (n name) lineIn(heading string) string {
	const longest = 120
	for line := range strings.Lines(heading) {
		if len(line) <= longest && n.within(line) {
			return strings.Trim(line, "# \n")
		}
	}
	return n.text()
}
