// Package sheet reads spreadsheets: XLSX, CSV and TSV.
package sheet

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// ReadCSV reads delimited text. Its content decides the delimiter; in doubt it is the comma.
func ReadCSV(ctx context.Context, src content.Source) content.Result { return delimited(',')(ctx, src) }

// ReadTSV is ReadCSV with the tab as the usual delimiter.
func ReadTSV(ctx context.Context, src content.Source) content.Result {
	return delimited('\t')(ctx, src)
}

// sepLine is Excel's way to name the delimiter. It is shown as no row.
var sepLine = regexp.MustCompile(`^"?(?i:sep)=([^\w"\n\x00[:^ascii:]])"?[,;\t ]*\n`)

func delimited(usual byte) content.Reader {
	return content.Decoded(func(_ context.Context, src content.Source, text string) content.Result {
		var delimiter byte
		if m := sepLine.FindStringSubmatch(text); m != nil {
			delimiter, text = m[1][0], text[len(m[0]):]
		} else {
			delimiter = delimiterOf(text, usual)
		}
		var rows []content.Row
		var unclosed []int
		cells := 0
		for r := range records(text, delimiter) {
			if cells += len(r.Cells); cells > maxCells {
				return tooManyCells().Result()
			}
			// A row that is as wide as the one above has only a quote in its text, as for inches.
			if r.unclosed && (len(rows) == 0 || len(r.Cells) != len(rows[len(rows)-1].Cells)) || r.holdsRows(delimiter) {
				unclosed = append(unclosed, r.N)
			}
			if rows = append(rows, r.Row); len(rows)%stepRows == 0 {
				src.Step(0, 1)
			}
		}
		var b content.Builder
		if problem := writeTables(&b, rows); problem != nil {
			return problem.Result()
		}
		result := content.Of(b.Document(""))
		if len(unclosed) > 0 {
			result.Problems = []content.Problem{{
				Reason: content.BadRecord,
				Cause:  fmt.Sprintf("row %d%s opens a quote that it does not close, so cells may be in the wrong place", unclosed[0], andMore(len(unclosed)-1)),
				Remedy: "close or remove the quote",
			}}
		}
		return result
	})
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", n)
}

// delimiterOf returns the delimiter that cuts the first rows most evenly.
func delimiterOf(text string, usual byte) byte {
	sample := text[:min(len(text), 256<<10)]
	best, most, widest := usual, 0, 0
	// Commas and pipes are common inside cells, so they lose a tie with the others.
	for _, delimiter := range []byte("\t;,|") {
		score, width := evenness(sample, delimiter)
		if score > most || score == most && delimiter == '|' && best == ',' && width >= widest {
			best, most, widest = delimiter, score, width
		}
	}
	return best
}

// evenness gives a point for each row that a delimiter cuts, and one more if it
// has the commonest width. It gives none if few rows are cut.
func evenness(sample string, delimiter byte) (score, width int) {
	rows, widths := 0, map[int]int{}
	for r := range records(sample, delimiter) {
		if rows++; rows > 500 {
			break
		}
		n := len(r.Cells)
		if n < 2 || delimiter == ',' && onlyDecimalCommas(r.source) {
			continue
		}
		if score++; !r.mended {
			widths[n]++
		}
		if widths[n] > widths[width] {
			width = n
		}
	}
	if 5*score < rows && score < 3 {
		return 0, 0
	}
	return score + widths[width], width
}

var decimalComma = regexp.MustCompile(`\d,\d`)

// onlyDecimalCommas reports whether a line has another delimiter, and commas only inside numbers.
func onlyDecimalCommas(line string) bool {
	return strings.ContainsAny(line, ";\t|") && !strings.Contains(decimalComma.ReplaceAllString(line, ""), ",")
}

// holdsRows reports whether a quoted cell seems to have swallowed whole rows, as
// happens between two stray quotes.
func (r record) holdsRows(delimiter byte) bool {
	if len(r.Cells) < 2 || strings.Count(r.source, "\n") < 2 {
		return false
	}
	lines := strings.Split(r.source, "\n")
	n := strings.Count(lines[0], string(delimiter))
	return n > 0 && !slices.ContainsFunc(lines, func(line string) bool { return strings.Count(line, string(delimiter)) != n })
}
