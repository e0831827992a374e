package extract

import (
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"
)

// maxFrontMatter is how many bytes are searched for the end of front matter.
const maxFrontMatter = 64 << 10

var (
	frontBlock = regexp.MustCompile(`(?s)\A(?:---[ \t]*\n(.*?\n)(?:---|\.\.\.)|\+\+\+[ \t]*\n(.*?\n)\+\+\+)[ \t]*(?:\n|\z)`)
	firstField = regexp.MustCompile(`\A\s*(?:#.*\n\s*)*[\pL\pN_"' -]{1,40}(?::\s| *=)`)
	titleField = regexp.MustCompile(`(?mi)^title *[:=](.*(?:\n[ \t]+.*)*)`)
)

// frontMatter returns the title in the YAML or TOML block that opens text, and
// the offset of what follows the block. Prose between two rules is no such block.
// Only the title is parsed, so a slip in another field costs nothing.
func frontMatter(text string) (title string, body int) {
	m := frontBlock.FindStringSubmatch(text[:min(len(text), maxFrontMatter)])
	if m == nil || !firstField.MatchString(m[1]+m[2]) {
		return "", 0
	}
	if f := titleField.FindStringSubmatch(m[1] + m[2]); f != nil {
		if yaml.Unmarshal([]byte(f[1]), &title) != nil {
			title = f[1] // unquoted, with a colon in it
		}
	}
	return oneLine(strings.ToValidUTF8(title, "")), len(m[0])
}
