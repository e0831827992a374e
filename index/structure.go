package index

import "github.com/gloss/gloss/index/internal/structure"

// The parts of a document's text. See package structure.
type (
	Block  = structure.Block
	Blocks = structure.Blocks
	Table  = structure.Table
	Row    = structure.Row
	Cell   = structure.Cell
)

// The kinds of Block that answering reads.
const (
	Clause    = structure.Clause
	Item      = structure.Item
	Warning   = structure.Warning
	Code      = structure.Code
	TableRows = structure.TableRows
	Total     = structure.Total
	Header    = structure.Header
)

// RowLine writes cells as a row of a table.
func RowLine(cells []string) string { return structure.Line(cells) }

// Unindexed returns a text that is in no index as a passage, with the blocks that are typed in it.
func Unindexed(text string) Passage {
	return Passage{Text: text, End: len(text), Blocks: structure.Find(text, nil)}
}

// Rows returns the rows of tables in the passage.
func (p Passage) Rows() []Row { return p.Blocks.Rows(p.Text, p.Start) }
