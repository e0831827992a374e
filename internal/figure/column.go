package figure

import (
	"cmp"
	"fmt"
	"time"
)

// A Format says how the cells of a table's column are written.
type Format struct {
	// Type is "number" or "date" if most of them are, and else empty.
	Type string `json:"type,omitempty"`
	// DecimalComma is set where 1.234,56 is a number.
	DecimalComma bool `json:"decimal_comma,omitempty"`
	// Order is "day first" or "month first", for dates such as 03/04/2026.
	Order string `json:"order,omitempty"`
	// Ambiguous says why figures in the column stay text.
	Ambiguous string `json:"ambiguous,omitempty"`
}

const dayFirst, monthFirst = "day first", "month first"

// Number returns the value of a cell that is one number, such as (1,234), 1.234,56, 12% or 3万.
func (f Format) Number(cell string) (Amount, bool) {
	a, ok := amountOf(cell)
	if !ok || f.Ambiguous != "" {
		return Amount{}, false
	}
	return a.read(f.DecimalComma)
}

// Date returns the day of a cell that is one date.
func (f Format) Date(cell string) (time.Time, bool) {
	d, ok := dayOf(cell)
	if !ok || d.open && f.Order == "" {
		return time.Time{}, false
	}
	return d.read(f.Order == dayFirst)
}

// Samples gather what the cells of a column show of their format. The zero value has none.
type Samples struct {
	filled, numbers, dates int
	// Each of these is the first cell that can be read only in one way, or in both.
	point, comma, pointOrGroup, commaOrGroup string
	dayFirst, monthFirst, eitherFirst        string
}

// Add takes in a cell.
func (s *Samples) Add(cell string) {
	if cell == "" || IsBlank(cell) {
		return
	}
	s.filled++
	note := func(first *string) { *first = cmp.Or(*first, cell) }
	if a, ok := amountOf(cell); ok {
		asPoint, point := a.read(false)
		asComma, comma := a.read(true)
		switch {
		case point && comma && asPoint.Value != asComma.Value && a.mark == '.':
			note(&s.pointOrGroup)
		case point && comma && asPoint.Value != asComma.Value:
			note(&s.commaOrGroup)
		case point && !comma:
			note(&s.point)
		case comma && !point:
			note(&s.comma)
		}
		if point || comma {
			s.numbers++
			return
		}
	}
	if d, ok := dayOf(cell); ok {
		_, byDay := d.read(true)
		_, byMonth := d.read(false)
		switch {
		case !byDay && !byMonth:
			return
		case !d.open:
		case !byMonth:
			note(&s.dayFirst)
		case !byDay:
			note(&s.monthFirst)
		default:
			note(&s.eitherFirst)
		}
		s.dates++
	}
}

// Formats returns that of each column of a table. One that leaves its decimal mark open takes
// that of the others. 1,234 is over a thousand unless something in the table says otherwise.
func Formats(columns []Samples, decimalPoints bool) []Format {
	point, comma := decimalPoints, false
	for _, s := range columns {
		if 2*s.numbers > s.filled {
			point, comma = point || s.point != "", comma || s.comma != ""
		}
	}
	for _, s := range columns {
		point = point || !comma && s.commaOrGroup != ""
	}
	formats := make([]Format, len(columns))
	for i, s := range columns {
		f := &formats[i]
		switch open := cmp.Or(s.pointOrGroup, s.commaOrGroup); {
		case 2*s.dates > s.filled && s.dayFirst != "" && s.monthFirst != "":
			f.Ambiguous = fmt.Sprintf("%s has its day first, and %s its month", s.dayFirst, s.monthFirst)
		case 2*s.dates > s.filled && s.dayFirst+s.monthFirst == "" && s.eitherFirst != "":
			f.Ambiguous = fmt.Sprintf("%s may have its day or its month first", s.eitherFirst)
		case 2*s.dates > s.filled:
			if f.Type = "date"; s.dayFirst != "" {
				f.Order = dayFirst
			} else if s.monthFirst != "" {
				f.Order = monthFirst
			}
		case 2*s.numbers <= s.filled:
		case s.point != "" && s.comma != "":
			f.Ambiguous = fmt.Sprintf("%s has a decimal point, and %s a decimal comma", s.point, s.comma)
		case s.point+s.comma == "" && open != "" && point == comma:
			f.Ambiguous = fmt.Sprintf("the mark in %s may part decimals or thousands", open)
		default:
			f.Type, f.DecimalComma = "number", s.comma != "" || s.point == "" && comma && !point
		}
	}
	return formats
}
