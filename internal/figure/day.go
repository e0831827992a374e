package figure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A day is a date as a cell writes it. If it is open, its day and month may be the other way round.
type day struct {
	year, month, day int
	open             bool
}

const clock = `(?:[ T,]+\d\d?:\d\d[\d:.+Z -]*(?i:[ap]m)?)?$`

var (
	byYear    = regexp.MustCompile(`^(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?` + clock)
	byFigures = regexp.MustCompile(`^(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)` + clock)
	byName    = regexp.MustCompile(`^(?:(\d\d?)(?:st|nd|rd|th|\.)?[ -]([A-Za-z]{3,9})\.?|([A-Za-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?)[, -]+(\d{4}|\d\d)` + clock)
)

func dayOf(cell string) (d day, ok bool) {
	if len(cell) < 6 || len(cell) > 40 || !strings.ContainsAny(cell, "-/.年 ") || !strings.ContainsAny(cell[len(cell)-3:], "0123456789日mMZ") {
		return d, false
	}
	number := func(s string) int {
		n, _ := strconv.Atoi(s)
		return n
	}
	year := func(s string) int {
		t, _ := time.Parse("2006"[4-len(s):], s)
		return t.Year()
	}
	if m := byYear.FindStringSubmatch(cell); m != nil {
		return day{number(m[1]), number(m[2]), number(m[3]), false}, true
	} else if m := byFigures.FindStringSubmatch(cell); m != nil && m[2] == "." {
		return day{year(m[4]), number(m[3]), number(m[1]), false}, len(m[4]) == 4 // those who write points put the day first
	} else if m != nil {
		return day{year(m[4]), number(m[1]), number(m[3]), number(m[1]) != number(m[3])}, true
	} else if m := byName.FindStringSubmatch(cell); m != nil {
		month := slices.IndexFunc(months, func(name string) bool { return strings.HasPrefix(name, strings.ToLower(m[2]+m[3])) })
		return day{year(m[5]), month + 1, number(m[1] + m[4]), false}, month >= 0
	}
	return d, false
}

func (d day) read(dayFirst bool) (time.Time, bool) {
	if d.open && dayFirst {
		d.month, d.day = d.day, d.month
	}
	t := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	return t, int(t.Month()) == d.month && t.Day() == d.day
}
