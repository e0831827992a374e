package office

import (
	"fmt"
	"strconv"
	"strings"
)

// levels is how deep lists go: nine in OOXML, and ten in ODF.
const levels = 10

// A counter holds the numbers that a list has reached.
type counter struct {
	n       [levels]int
	started [levels]bool
}

// next counts an item. The levels above it count as begun.
func (c *counter) next(level int, start func(level int) int) {
	if c.started[level] {
		c.n[level]++
	}
	for l := range level + 1 {
		if !c.started[l] {
			c.set(l, start(l))
		}
	}
}

func (c *counter) set(level, n int) { c.n[level], c.started[level] = n, true }

// sequences are the formats that have one sign for each number.
var sequences = map[string]string{
	"decimalEnclosedCircle":        "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
	"decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
	"ideographTraditional":         "甲乙丙丁戊己庚辛壬癸",
	"ideographZodiac":              "子丑寅卯辰巳午未申酉戌亥",
	"aiueoFullWidth":               "アイウエオカキクケコサシスセソタチツテトナニヌネノ",
	"ganada":                       "가나다라마바사아자차카타파하",
	"russianLower":                 "абвгдежзиклмнопрстуфхцчшщыэюя",
	"russianUpper":                 "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
}

// numeral writes n in a format, which has its name from DOCX. What the format
// cannot write, and every format that is not known, is written in digits.
func numeral(format string, n int) string {
	if format == "none" {
		return ""
	}
	if n < 1 || n > 9999 {
		return strconv.Itoa(n)
	}
	if signs := []rune(sequences[format]); n <= len(signs) {
		return string(signs[n-1])
	}
	switch format {
	case "decimalZero":
		return fmt.Sprintf("%02d", n)
	case "lowerLetter": // z, aa, bb
		return strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case "lowerAlphabet": // z, aa, ab
		s := ""
		for ; n > 0; n = (n - 1) / 26 {
			s = string(rune('a'+(n-1)%26)) + s
		}
		return s
	case "lowerRoman":
		return roman(n)
	case "upperLetter", "upperAlphabet", "upperRoman":
		return strings.ToUpper(numeral("lower"+strings.TrimPrefix(format, "upper"), n))
	case "ordinal":
		if last := n % 10; last >= 1 && last <= 3 && n/10%10 != 1 {
			return strconv.Itoa(n) + []string{"st", "nd", "rd"}[last-1]
		}
		return strconv.Itoa(n) + "th"
	case "chineseCounting", "chineseCountingThousand", "taiwaneseCounting", "taiwaneseCountingThousand", "japaneseCounting":
		s := chinese(n, "零一二三四五六七八九", "十百千")
		if n >= 10 && n < 20 {
			return strings.TrimPrefix(s, "一")
		}
		return s
	case "chineseLegalSimplified":
		return chinese(n, "零壹贰叁肆伍陆柒捌玖", "拾佰仟")
	case "ideographLegalTraditional":
		return chinese(n, "零壹貳參肆伍陸柒捌玖", "拾佰仟")
	}
	return strconv.Itoa(n)
}

func roman(n int) (s string) {
	signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
	for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		s += strings.Repeat(signs[i], n/value)
		n %= value
	}
	return s
}

// chinese writes a number below 10,000. A run of zeros within it is one sign.
func chinese(n int, digits, units string) (s string) {
	digit, unit := []rune(digits), []rune(units)
	decimal, gap := strconv.Itoa(n), ""
	for i, d := range decimal {
		if d == '0' {
			gap = string(digit[0])
			continue
		}
		s, gap = s+gap+string(digit[d-'0']), ""
		if power := len(decimal) - 1 - i; power > 0 {
			s += string(unit[power-1])
		}
	}
	return s
}
