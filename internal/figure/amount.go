package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// An Amount is the number in a cell. 12% is 12, and 3万 is 30,000.
type Amount struct {
	Value float64
	// Bare is set unless it has a scale or a unit of its own, money aside.
	Bare bool
}

// written is an amount whose decimal mark is not known yet.
type written struct {
	digits string // with their marks
	mark   byte   // the last of those
	factor float64
	bare   bool
}

var (
	currencies = strings.Fields("USD EUR GBP CNY RMB JPY CHF HKD AUD CAD INR US HK 人民币 美元 港元 欧元 元")
	suffixes   = []struct {
		text   string
		factor float64
	}{
		{"万亿", 1e12}, {"千万", 1e7}, {"百万", 1e6}, {"亿", 1e8}, {"億", 1e8}, {"万", 1e4}, {"萬", 1e4}, {"千", 1e3},
		{"thousand", 1e3}, {"million", 1e6}, {"billion", 1e9}, {"bn", 1e9}, {"%", 1},
	}
)

// IsBlank reports whether a cell is what people write in place of a figure.
func IsBlank(cell string) bool {
	return len(cell) < 12 && (strings.Trim(cell, "-–—−$%* ") == "" || slices.Contains([]string{"n/a", "N/A", "NA", "NM", "n.a.", "N.A.", "nil", "Nil", "无"}, cell))
}

// IsAmount reports whether a cell is a number in some way of writing them, or stands in for one.
func IsAmount(cell string) bool {
	a, ok := amountOf(cell)
	_, point := a.read(false)
	_, comma := a.read(true)
	return ok && (point || comma) || cell != "" && IsBlank(cell)
}

func amountOf(cell string) (a written, ok bool) {
	if len(cell) > 48 {
		return a, false
	}
	start, end := strings.IndexFunc(cell, unicode.IsDigit), strings.LastIndexFunc(cell, unicode.IsDigit)+1
	if start < 0 {
		return a, false
	} else if cell[start] >= utf8.RuneSelf {
		if narrow := width.Narrow.String(cell); narrow != cell {
			return amountOf(narrow)
		}
		return a, false
	} else if start > 0 && cell[start-1] == '.' {
		start--
	}
	a = written{digits: cell[start:end], factor: 1, bare: true}
	if i := strings.IndexByte(a.digits, 'E'); i > 0 && strings.ContainsAny(a.digits[i:], "+-") { // as a spreadsheet writes 1.25E+03
		if power, err := strconv.Atoi(a.digits[i+1:]); err == nil && max(power, -power) < 100 {
			a.digits, a.factor = a.digits[:i], math.Pow10(power)
		}
	}
	if i := strings.LastIndexAny(a.digits, ".,"); i >= 0 {
		a.mark = a.digits[i]
	}
	if start == 0 && end == len(cell) {
		return a, true
	}
	before, after := cell[:start], cell[end:]
	for _, name := range currencies {
		before, after = strings.Replace(before, name, "", 1), strings.Replace(after, name, "", 1)
	}
	for _, s := range suffixes {
		if left, right, found := strings.Cut(after, s.text); found && a.bare {
			a.factor, a.bare, after = s.factor, false, left+right
		}
	}
	signs := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) {
			return -1
		}
		return r
	}, before+"0"+after)
	if slices.Contains([]string{"-0", "−0", "–0", "(0)", "（0）", "0-"}, signs) {
		a.factor = -a.factor
		return a, true
	}
	return a, signs == "0" || signs == "+0"
}

// read takes the digits as a number with a decimal point, or a decimal comma.
func (a written) read(decimalComma bool) (Amount, bool) {
	decimal, group := ".", ','
	if decimalComma {
		decimal, group = ",", '.'
	}
	whole, fraction, _ := strings.Cut(a.digits, decimal)
	var digits [64]byte
	n, run, groups := 0, 0, 0
	for _, r := range whole {
		switch {
		case r >= '0' && r <= '9':
			digits[n], n, run = byte(r), n+1, run+1
		case (r == group || r == '\'' || r == '’' || unicode.IsSpace(r)) && run > 0 && run <= 3 && (groups == 0 || run >= 2):
			run, groups = 0, groups+1 // India has groups of two
		default:
			return Amount{}, false
		}
	}
	// A code has leading zeros, or more digits than a number could keep.
	if groups > 0 && run != 3 || n > 1 && digits[0] == '0' || n > 15 || strings.Trim(fraction, "0123456789") != "" {
		return Amount{}, false
	}
	v, err := strconv.ParseFloat(string(digits[:n])+"."+fraction, 64)
	return Amount{v * a.factor, a.bare}, err == nil
}
