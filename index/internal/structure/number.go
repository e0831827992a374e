package structure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A number is what opens a numbered line.
type number struct {
	written string // such as "Section 4.2", "(a)" or "3."
	word    string // in lower case, such as "section" or "条"; or ""
	figures string // such as "4.2", "a" or "三"
	rest    string // of the line
	// readings are the ways to count it, the likeliest first: "(i)" is a first or a ninth.
	readings []count
}

// A count is a place in a sequence. Sequences of one style look alike.
type count struct {
	style string
	value int
}

const hanDigits = `[\d一二三四五六七八九十百零〇]+`

var (
	named = regexp.MustCompile(`^(?:((?i:article|artikel|section|clause|chapter|part|step|schritt|schedule|exhibit|appendix|annex|attachment|anlage|anhang)|§) ?` +
		`(\d{1,4}(?:\.\d{1,3})*|[IVXL]+|[A-Z]|(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty))\b[.:]?|第 ?(` + hanDigits + `) ?([章节節条條步])|(附件|附录|步骤)(` + hanDigits + `))`)
	dotted  = regexp.MustCompile(`^([1-9]\d?(?:\.\d{1,3})+)\.?`)
	counted = regexp.MustCompile(`^([(（]?)(\d{1,3}|[a-zA-Z]|[ivx]{2,6}|[IVX]{2,6}|[一二三四五六七八九十]{1,3})([.)）、．]| )`)

	spelt = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty")
)

func (n number) isDotted() bool { return strings.Contains(n.figures, ".") }

// listed reports whether it numbers as the items of a list are.
func (n number) listed() bool { return n.word == "" && !n.isDotted() || n.isStep() }

func (n number) isStep() bool {
	return slices.Contains([]string{"step", "schritt", "步", "步骤"}, n.word)
}

func (n number) isAnnex() bool {
	return slices.Contains([]string{"schedule", "exhibit", "appendix", "annex", "attachment", "anlage", "anhang", "附件", "附录"}, n.word)
}

// numberedLines returns the numbers of some lines, by their index. One that only happens to begin
// a hard-wrapped line is none.
func numberedLines(lines []line) map[int]number {
	all, inList := map[int]number{}, false
	for i, l := range lines {
		n, ok := numberOf(l)
		if inList = inList && !l.apart; !ok {
			continue
		}
		if !l.apart && !l.heading {
			last, _ := utf8.DecodeLastRuneInString(lines[i-1].text)
			if !inList && !strings.ContainsRune(".:;!?。：；", last) && !(n.listed() && n.readings[0].value == 1) && len(lines[i-1].text) > 50 {
				continue
			}
		}
		all[i], inList = n, true
	}
	return all
}

func numberOf(l line) (n number, ok bool) {
	s := strings.TrimLeft(l.text[:min(len(l.text), 200)], "*")
	// Most lines start with a word that is none of named's.
	if s == "" || len(s) > 3 && s[0] < utf8.RuneSelf && unicode.IsLetter(rune(s[0])) && unicode.IsLetter(rune(s[1])) && !strings.ContainsRune("aAcCeEpPsSiIvVxX", rune(s[0])) {
		return n, false
	}
	take := func(m []string) (next rune, spaced bool) {
		n.written, n.rest = strings.TrimSpace(m[0]), strings.TrimLeft(s[len(m[0]):], " \t\u00a0\u3000*")
		next, _ = utf8.DecodeRuneInString(n.rest)
		return next, len(m[0])+len(n.rest) < len(s) || n.rest == ""
	}
	if m := named.FindStringSubmatch(s); m != nil {
		next, spaced := take(m)
		n.word, n.figures = strings.ToLower(m[1]+m[4]+m[5]), m[2]+m[3]+m[6]
		n.readings = []count{{n.word, valueOf(n.figures)}}
		// "Section 4 of this Agreement" and "Section 4(a), as" refer to a clause.
		refers := m[1] != "" && (!spaced || unicode.IsLower(next) && !n.isStep()) || strings.ContainsRune("的规所之,，", next)
		return n, !refers && (s[0] < 'a' || s[0] > 'z') && !(n.isAnnex() && (n.isDotted() || len(l.text) > 120))
	}
	if m := dotted.FindStringSubmatch(s); m != nil {
		next, spaced := take(m)
		n.figures, n.readings = m[1], []count{{"dotted", 0}}
		amount := unicode.Is(unicode.Han, next) && !spaced && strings.ContainsRune("万亿元个米倍年月日吨克升折", next)
		return n, !amount && (unicode.IsUpper(next) || unicode.Is(unicode.Han, next) || spaced && strings.ContainsRune(`"“'([`, next) || n.rest == "" && l.heading)
	}
	m := counted.FindStringSubmatch(s)
	if m == nil {
		return n, false
	}
	next, spaced := take(m)
	n.figures = m[2]
	closer, first := m[3], rune(m[2][0])
	switch {
	case closer == " ":
		dashed := strings.ContainsRune("IVX", first) && strings.ContainsRune("-–—", next)
		ok, closer = m[1] == "" && (l.heading && unicode.IsDigit(first) || dashed), "."
	case closer == ".":
		ok = m[1] == "" && (spaced || unicode.IsDigit(first) && (unicode.IsUpper(next) || unicode.Is(unicode.Han, next)))
	default:
		ok = spaced || len(closer) > 1 || unicode.IsLetter(next)
	}
	style := func(kind string) string { return kind + closer }
	switch roman := romanValue(n.figures); {
	case unicode.IsDigit(first):
		n.readings = []count{{style("1"), valueOf(n.figures)}}
	case first >= utf8.RuneSelf:
		n.readings = []count{{style("一"), valueOf(n.figures)}}
	default:
		letters, romans := "a", "i"
		if unicode.IsUpper(first) {
			letters, romans = "A", "I"
		}
		if roman > 0 {
			n.readings = append(n.readings, count{style(romans), roman})
		}
		if len(n.figures) == 1 {
			n.readings = append(n.readings, count{style(letters), int(unicode.ToLower(first)-'a') + 1})
		}
	}
	return n, ok
}

func valueOf(figures string) int {
	if n, err := strconv.Atoi(figures); err == nil {
		return n
	} else if n := max(romanValue(figures), slices.Index(spelt, strings.ToLower(figures))); n > 0 {
		return n
	}
	total, digit := 0, 0
	for _, r := range figures {
		if unit := map[rune]int{'十': 10, '百': 100}[r]; unit > 0 {
			total, digit = total+max(digit, 1)*unit, 0
		} else {
			digit = max(0, slices.Index([]rune("零一二三四五六七八九"), r))
		}
	}
	return total + digit
}

func romanValue(s string) (n int) {
	before := 0
	for _, r := range strings.ToLower(s) {
		v := map[rune]int{'i': 1, 'v': 5, 'x': 10, 'l': 50}[r]
		if v == 0 {
			return 0
		} else if n += v; before < v {
			n -= 2 * before
		}
		before = v
	}
	return n
}
