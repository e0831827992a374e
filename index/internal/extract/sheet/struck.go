package sheet

import (
	"regexp"
	"strconv"

	"github.com/xuri/excelize/v2"
)

var (
	richRun = regexp.MustCompile(`(?s)<r>.*?</r>`)
	strike  = regexp.MustCompile(`<strike(?: val="(?:1|true)")? ?/?>`)
)

// dropStruckRuns takes the struck-out words out of a workbook's strings, before they are first read.
func dropStruckRuns(f *excelize.File) {
	const part = "xl/sharedStrings.xml"
	if data := partOf(f, part); strike.Match(data) {
		f.Pkg.Store(part, richRun.ReplaceAllFunc(data, func(run []byte) []byte {
			if strike.Match(run) {
				return []byte("<r><t></t></r>")
			}
			return run
		}))
	}
}

// struckStyles returns whether each style of cell strikes its text out, by its number.
func struckStyles(f *excelize.File) map[string]bool {
	struck := map[string]bool{}
	if !strike.Match(partOf(f, "xl/styles.xml")) {
		return struck
	}
	for i := 0; ; i++ {
		style, err := f.GetStyle(i)
		if err != nil {
			return struck
		}
		struck[strconv.Itoa(i)] = style.Font != nil && style.Font.Strike
	}
}
