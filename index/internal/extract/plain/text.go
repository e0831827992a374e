// Package plain reads the formats whose text is their source: plain text,
// Markdown, source code, JSON, JSONL corpora, notebooks and subtitles.
package plain

import (
	"context"
	"regexp"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/structure"
)

// The readers.
var (
	ReadText      = reader(readText)
	ReadCode      = reader(readCode)
	ReadMarkdown  = reader(readMarkdown)
	ReadJSON      = reader(readJSON)
	ReadSubtitles = reader(readSubtitles)
	ReadCorpus    = reader(readCorpus)
)

func reader(read func(text string) content.Result) content.Reader {
	return content.Decoded(func(_ context.Context, _ content.Source, text string) content.Result { return read(text) })
}

func readText(text string) content.Result {
	return content.Of(content.Document{Text: text, Sections: []content.Section{{End: len(text)}}})
}

var (
	// definition matches a line that defines something at the top level, in the languages that say so.
	definition = regexp.MustCompile(`^(?:(?:export|default|pub(?:\(\w+\))?|public|private|internal|static|abstract|final|async) +)*` +
		`(?:func(?: \([^)]*\))?|def|fn|fun|function|sub|class|type|struct|enum|trait|interface|impl|module) +([\pL_][\pL\pN_.:]*[\pL\pN_])`)
	// preamble matches the comments and annotations that belong to the definition under them.
	preamble = regexp.MustCompile(`^(?://|#|/\*| \*|--|@)`)
)

// readCode makes a section of each definition.
func readCode(text string) content.Result {
	sections := []content.Section{{}}
	at, above := 0, 0 // where the line starts, and its preamble
	for line := range strings.Lines(text) {
		if m := definition.FindStringSubmatch(line[:min(len(line), content.MaxHeading)]); m != nil {
			sections[len(sections)-1].End = above
			sections = append(sections, content.Section{Start: above, Headings: m[1:]})
		}
		if at += len(line); !preamble.MatchString(line) {
			above = at
		}
	}
	sections[len(sections)-1].End = len(text)
	return content.Of(content.Document{Text: text, Sections: sections, Blocks: structure.Blocks{{Kind: structure.Code, End: len(text)}}})
}
