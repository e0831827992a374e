// Package names gives documents and sections the names that other text may
// call them by, and finds such names in a text.
//
// A name's key is its folded words run together, so that case, accents,
// punctuation and spacing do not matter.
package names

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gloss/gloss/index/internal/chunk"
	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/keyword"
	"github.com/gloss/gloss/internal/text"
)

const (
	// maxKey is the length in bytes past which a title or heading is no name.
	maxKey = 200
	// opening is how many passages stand for a document or section.
	opening = 2
)

var (
	qualifier = regexp.MustCompile(`\s*[(（][^()（）]*[)）]$`)
	numbering = regexp.MustCompile(`^(?:(?:§ ?)?\d+(?:\.\d+)*(?:[.):]?\s+|、)|\(?(?:[IVX]+|[A-Za-z])[.)]\s+|` +
		`(?i:section|chapter|article|clause|part|step|appendix) [\dA-Z.]+\b[\s.:–—-]+|第[\d一二三四五六七八九十百]+[章节節条條]\s*|[一二三四五六七八九十]+、)`)
)

// A Name stands for the opening passages of a document or section.
type Name struct {
	Key         string
	OneWord     bool
	First, Last int // indexes into the document's passages
}

// Of returns the names of a document in the file at path, and of its sections.
func Of(path string, doc content.Document, passages []chunk.Passage) []Name {
	var out []Name
	add := func(first int, under []string, spellings ...string) {
		last := first
		for last+1 < min(first+opening, len(passages)) && hasPrefix(passages[last+1].Headings, under) {
			last++
		}
		for _, s := range spellings {
			var words []string
			for _, w := range keyword.Words(s) {
				words = append(words, text.Fold(w))
			}
			key := strings.Join(words, "")
			if len(key) <= maxKey && utf8.RuneCountInString(key) > 1 {
				out = append(out, Name{key, len(words) == 1, first, last})
			}
		}
	}
	var previous []string
	for i, p := range passages {
		if i == 0 {
			add(0, nil, doc.Title, qualifier.ReplaceAllString(doc.Title, ""), numbering.ReplaceAllString(doc.Title, ""))
			if file := filepath.Base(path); doc.ID == "" {
				add(0, nil, file, strings.TrimSuffix(file, filepath.Ext(file)))
			}
		}
		for depth, heading := range p.Headings {
			if under := p.Headings[:depth+1]; !hasPrefix(previous, under) {
				add(i, under, heading, numbering.ReplaceAllString(heading, ""))
			}
		}
		previous = p.Headings
	}
	return out
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
