package extract

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// longLine is the length in characters past which a line number is not enough.
const longLine = 400

// Place says where in its file a person would look for d.Text[offset].
func (d Document) Place(offset int) string {
	if d.Line > 0 {
		return fmt.Sprintf("line %d", d.Line)
	}
	before := d.Text[:offset]
	start := strings.LastIndexByte(before, '\n') + 1
	number := strings.Count(before, "\n") + 1
	if line, _, _ := strings.Cut(d.Text[start:], "\n"); utf8.RuneCountInString(line) > longLine {
		return fmt.Sprintf("line %d, column %d", number, utf8.RuneCountInString(before[start:])+1)
	}
	return fmt.Sprintf("line %d", number)
}
