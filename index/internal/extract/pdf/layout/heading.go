package layout

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A Bookmark is an entry of a document's outline. Level 1 is the highest.
type Bookmark struct {
	Title       string
	Page, Level int
}

var (
	numbered = regexp.MustCompile(`^(?:(?i:chapter|section|part|kapitel) )?(?:\d+(?:\.\d+)*|[A-Z](?:\.\d+)*|[IVX]+)[.:)]? `)
	// A caption, a warning or the number under which a text was filed is bold too, but what follows does not stand under it.
	aside = regexp.MustCompile(`^(?i:exhibit \d+\.\d|(?:fig(?:ure|\.)?|table|tab\.|abb(?:ildung|\.)|tabelle|图|表) ?\d|(?:warning|caution|danger|note|notice|important|warnung|achtung|hinweis|警告|注意) ?(?:[:!：]|$))`)
)

// markHeadings sets the level of the blocks that the outline names, or whose type stands out.
func markHeadings(blocks []*block, outline []Bookmark, body float64) {
	levels := map[int]map[string]int{}
	for _, m := range outline {
		if levels[m.Page] == nil {
			levels[m.Page] = map[string]int{}
		}
		levels[m.Page][letters(m.Title)] = m.Level
	}
	outlined, deepest := map[float64]int{}, 0 // levels by rank
	var found []*block
	var ranks []float64
	for i, b := range blocks {
		text := strings.Join(b.lines, " ")
		if b.table != nil || len(b.lines) > 3 || len(text) > 200 || !hasWord(text) {
			continue
		}
		for _, key := range []string{letters(text), letters(numbered.ReplaceAllString(text, ""))} {
			if level := levels[b.page.Number][key]; level > 0 && b.level == 0 {
				b.level, deepest = level, max(deepest, level)
				delete(levels[b.page.Number], key)
				if _, seen := outlined[b.rank(body)]; !seen && b.rank(body) > 0 {
					outlined[b.rank(body)] = level
				}
			}
		}
		if b.level == 0 && i+1 < len(blocks) && b.standsOut(text, blocks[i+1], body) {
			found, ranks = append(found, b), append(ranks, -b.rank(body))
		}
	}
	slices.Sort(ranks)
	ranks = slices.Compact(ranks)
	for _, b := range found {
		b.level = deepest + 1 + slices.Index(ranks, -b.rank(body))
		for rank, level := range outlined {
			if rank <= b.rank(body) && b.Size > 1.1*body {
				b.level = min(b.level, level)
			}
		}
	}
	// In one type, "2.1" still stands under "2".
	for _, b := range found {
		if deepest == 0 {
			b.level = 4*b.level + min(3, strings.Count(strings.TrimRight(numbered.FindString(b.lines[0]), ". "), "."))
		}
	}
}

// rank is the higher the more a style stands out from the body, whose rank is 0.
func (s Style) rank(body float64) float64 {
	steps := 20.0
	if s.Scanned {
		steps = 3
	}
	rank := math.Round((s.Size/body - 1) * steps)
	if s.Bold {
		return rank + 0.5
	}
	return rank
}

func (b *block) standsOut(text string, next *block, body float64) bool {
	_, bullet := startsItem(text)
	if bullet || aside.MatchString(text) || unicode.IsLower(first(text)) || strings.ContainsRune(".,;。，、", final(text)) ||
		strings.ContainsAny(text, "=…") || 2*len(letters(text)) < len(text) {
		return false
	}
	if b.Scanned {
		return b.Size > 1.45*body
	}
	if b.Size > 1.14*body {
		return true
	}
	if b.Size < 0.95*body || len(text) > 100 || next.Size < 0.85*body && next.table == nil {
		return false
	}
	return b.Bold && (!next.Bold || next.table != nil || numbered.MatchString(text)) ||
		b.Italic && len(b.lines) == 1 && !b.full && !next.Italic && len(next.lines) > 1 && unicode.IsUpper(first(text))
}

// letters returns what is left of s to compare when spacing, marks and case may differ.
func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}
