package tally

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gloss/gloss/internal/match"
)

// Columns returns a line for each column, for the generator: its name, its type and a few values.
// Those that are most like the question come first.
func (t *Table) Columns(question string) (lines []string) {
	const mostColumns, mostCompared, longest, few = 40, 5000, 40, 3
	asked := match.Subject(question)
	lines = []string{fmt.Sprintf("%s (number): 1 to %d", rowNumber, len(t.rows))}
	for _, c := range t.columns[1:min(len(t.columns), mostColumns)] {
		var values []string
		likeness := map[string]int{}
		for _, v := range c.values {
			s, isText := v.(string)
			if n, ok := v.(float64); ok {
				s = strconv.FormatFloat(n, 'f', -1, 64)
			}
			if _, seen := likeness[s]; seen || v == nil {
				continue
			} else if len(values) == mostCompared {
				break
			}
			if values, likeness[s] = append(values, s), 0; isText && c.kind == texts {
				likeness[s] = asked.Shared(match.TermsOf(s))
			}
		}
		slices.SortStableFunc(values, func(a, b string) int { return likeness[b] - likeness[a] })
		more := ""
		if len(values) > few && (c.kind != texts || len(values) > 2*few) {
			values, more = values[:few], ", …"
		}
		for i, v := range values {
			if c.kind != numbers {
				values[i] = fmt.Sprintf("'%.*s'", longest, v)
			}
		}
		lines = append(lines, fmt.Sprintf("%s (%s): %s%s", c.id, c.kind, strings.Join(values, ", "), more))
	}
	return lines
}

// Header names the columns as their table does.
func (t *Table) Header() string {
	var names []string
	for _, c := range t.columns[1:] {
		names = append(names, c.name)
	}
	return strings.Join(names, " | ")
}
