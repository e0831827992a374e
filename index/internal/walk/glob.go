package walk

import (
	"regexp"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	// piece matches an escape, a brace, or a set in brackets, whose first member may be "]".
	piece = regexp.MustCompile(`\\.|[{}]|\[([!^]?)(\]?(?:\[:\w*:\]|\\.|[^\]])*)\]`)
	class = regexp.MustCompile(`\\.|\[:\w*:\]|^\]|^-|-$`)
)

// members spells, for doublestar, what git allows in a set.
var members = map[string]string{
	"]": `\]`, "-": `\-`,
	"[:alnum:]": "a-zA-Z0-9", "[:alpha:]": "a-zA-Z", "[:blank:]": " \t", "[:cntrl:]": "\x01-\x1f\x7f", "[:digit:]": "0-9", "[:graph:]": `\!-~`,
	"[:lower:]": "a-z", "[:print:]": " -~", "[:punct:]": "\\!-/:-@[-`{-~", "[:space:]": " \t\n\r", "[:upper:]": "A-Z", "[:xdigit:]": "0-9a-fA-F",
}

// translate turns a glob of git's into one of doublestar's, and reports whether it is well formed.
func translate(glob string) (string, bool) {
	ok := true
	glob = piece.ReplaceAllStringFunc(glob, func(s string) string {
		switch s[0] {
		case '\\':
			return s
		case '{', '}':
			return `\` + s
		}
		set := piece.FindStringSubmatch(s)
		return "[" + set[1] + class.ReplaceAllStringFunc(set[2], func(member string) string {
			if member[0] == '\\' {
				return member
			}
			ok = ok && members[member] != ""
			return members[member]
		}) + "]"
	})
	return glob, ok && doublestar.ValidatePattern(glob)
}
