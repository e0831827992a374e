package match

import (
	"maps"
	"slices"
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// Terms is a set of words, cut short so that most inflections agree.
type Terms map[string]bool

// TermsOf returns those of a text.
func TermsOf(s string) Terms {
	set := Terms{}
	for _, word := range text.Words(s) {
		if r := []rune(word); len(r) > 5 && !strings.ContainsAny(word, "0123456789") {
			word = string(r[:5])
		}
		set[word] = true
	}
	return set
}

var functionWords = strings.Fields(`a an the of in on at to for from by with as and or is are was were be been has have had do does did it its this that
	what which who when where how much many must may can shall will should not no s i my we our why if whose whom
	的 了 是 在 和 为 有 吗 么 什 多 少 哪 不 时 候 谁 与`)

// FunctionWord reports whether a folded word says nothing of a subject.
func FunctionWord(word string) bool { return slices.Contains(functionWords, word) }

// Subject returns the terms of a text, without function words.
func Subject(s string) Terms {
	return TermsOf(strings.Join(slices.DeleteFunc(text.Words(s), FunctionWord), " "))
}

// Shared counts the terms that others has too.
func (t Terms) Shared(others Terms) (n int) {
	for term := range t {
		if others[term] {
			n++
		}
	}
	return n
}

// Share is Shared, as a part of all the terms.
func (t Terms) Share(others Terms) float64 {
	return float64(t.Shared(others)) / float64(max(len(t), 1))
}

// Less returns the terms that others lacks.
func (t Terms) Less(others Terms) Terms {
	rest := maps.Clone(t)
	maps.DeleteFunc(rest, func(term string, _ bool) bool { return others[term] })
	return rest
}

// Overlap returns the share of the words of s that are in other.
func Overlap(s, other string) float64 { return TermsOf(s).Share(TermsOf(other)) }

// YesOrNo reports whether an answer is a bare yes or no, in English or Chinese.
func YesOrNo(answer string) bool {
	return slices.Contains([]string{"yes", "no", "是", "是的", "否", "不是", "有", "没有", "会", "不会", "能", "不能", "可以", "不可以"}, strings.Join(text.Words(answer), ""))
}
