package plain

import (
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"
)

// maxFrontMatter is how many bytes are searched for the end of front matter.
const maxFrontMatter = 64 << 10

var (
	frontBlock = regexp.MustCompile(`(?s)\A(?:---[ \t]*\n(.*?\n)(?:---|\.\.\.)|\+\+\+[ \t]*\n(.*?\n)\+\+\+)[ \t]*(?:\n|\z)`)
	firstField = regexp.MustCompile(`\A\s*(?:#.*\n\s*)*[\pL\pN_"' -]{1,40}(?::\s| *=)`)
	// field matches a key at the margin, and its value with the lines that carry it on.
	field = regexp.MustCompile(`(?m)^["']?([\pL\pN_][\pL\pN_. -]*?)["']? *[:=](.*(?:\n(?:[ \t\]-].*)?$)*)`)
)

// frontMatter returns the fields of the YAML or TOML block that opens text, and
// the offset of what follows the block. Prose between two rules is no such block.
func frontMatter(text string) (fields map[string]any, body int) {
	m := frontBlock.FindStringSubmatch(text[:min(len(text), maxFrontMatter)])
	if m == nil || !firstField.MatchString(m[1]+m[2]) {
		return nil, 0
	}
	if m[2] != "" && toml.Unmarshal([]byte(m[2]), &fields) == nil {
		return fields, len(m[0])
	}
	// Each field is parsed alone, so that a slip in one, such as a colon in a title, costs nothing.
	fields = map[string]any{}
	for _, f := range field.FindAllStringSubmatch(m[1]+m[2], -1) {
		var value yaml.Node
		if err := yaml.Unmarshal([]byte("key: "+f[2]), &value); err != nil {
			fields[f[1]] = strings.TrimSpace(f[2])
		} else {
			fields[f[1]] = asWritten(value.Content[0].Content[1])
		}
	}
	return fields, len(m[0])
}

// asWritten keeps scalars as text, so that version 1.10 does not become 1.1. Aliases are not followed.
func asWritten(n *yaml.Node) any {
	switch n.Kind {
	case yaml.MappingNode:
		m := map[string]any{}
		for i := 0; i+1 < len(n.Content); i += 2 {
			m[n.Content[i].Value] = asWritten(n.Content[i+1])
		}
		return m
	case yaml.SequenceNode:
		var list []any
		for _, item := range n.Content {
			list = append(list, asWritten(item))
		}
		return list
	}
	return n.Value
}
