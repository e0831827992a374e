package figure

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// A Date's Month and Day are 0 where they are not given.
type Date struct{ Year, Month, Day int }

func (d Date) String() string { return fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day) }

var (
	yearFirst = regexp.MustCompile(`\b(\d{4}) ?[-/.年] ?(\d\d?)(?: ?[-/.月] ?(\d\d?)\b| ?月)`)
	digits    = regexp.MustCompile(`^\d+`)
	months    = strings.Fields("january february march april may june july august september october november december")
)

// DateIn returns the first date of a text whose order cannot be mistaken: "31st day of May,
// 2001", "2001-05-31" or 2001年5月31日, or else a year alone.
func DateIn(s string) (d Date, found bool) {
	number := func(s string) int {
		n, _ := strconv.Atoi(digits.FindString(s))
		return n
	}
	if m := yearFirst.FindStringSubmatch(text.Fold(s)); m != nil && number(m[2]) <= 12 {
		return Date{number(m[1]), number(m[2]), number(m[3])}, true
	}
	for _, word := range text.Words(s) {
		switch n, width := number(word), len(digits.FindString(word)); {
		case width == 3 || width == 4:
			if d.Year = n; d.Month == 0 {
				d.Day = 0
			}
			return d, true
		case width > 0 && n <= 31:
			d.Day = n
		}
		for i, month := range months {
			if word == month || word == month[:3] {
				d.Month = i + 1
			}
		}
	}
	return Date{}, false
}
