package outline

import (
	"strings"
	"unicode/utf8"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/structure"
)

// HeadClauses puts each numbered clause that opens with a title, as "4.2 Late Payment. The" does,
// in a section under that number and title.
func HeadClauses(d *content.Document) {
	const leastText, mostLead = 40, 120
	var parts structure.Blocks
	var outer structure.Block // the last clause
	around := d.Blocks.Sweep()
	for _, c := range d.Blocks {
		if c.Kind != structure.Clause {
			continue
		}
		_, headed := around(c.Start, c.Start+1).At(structure.Heading, c.Start)
		if !headed && c.Title != "" && c.Number != "" && !strings.Contains(c.Number, "(") && c.End-c.Start > len(c.Title)+leastText {
			part := structure.Block{Start: c.Start, End: c.End, Level: c.Level, Name: c.Number + " " + c.Title}
			if c.Name[0] >= utf8.RuneSelf { // 第二条 is not written as 2
				part.Name = c.Name + " " + c.Title
			}
			// The line that heads the clause above it would be a passage of its own.
			if c.Start < outer.End && c.Start-outer.Start < mostLead {
				part.Start = outer.Start
			}
			parts = append(parts, part)
		}
		outer = c
	}
	d.Divide(parts.Sorted())
}
