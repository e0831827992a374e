package figure

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var numberWords = func() map[string]float64 {
	values := map[string]float64{
		"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12,
		"〇": 0, "两": 2, "百": 100, "千": 1e3, "万": 1e4, "亿": 1e8,
	}
	for _, series := range []struct {
		first, step float64
		words       string
	}{
		{0, 1, "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"},
		{20, 10, "twenty thirty forty fifty sixty seventy eighty ninety"},
		{0, 1, "零 一 二 三 四 五 六 七 八 九 十"},
	} {
		for i, word := range strings.Fields(series.words) {
			values[word] = series.first + series.step*float64(i)
		}
	}
	return values
}()

// Words that stand for a number in a source, but are as often no count.
var looseWords = func() map[string]float64 {
	values := map[string]float64{"once": 1, "twice": 2, "both": 2, "dozen": 12}
	for _, series := range []string{
		"first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
		"january february march april may june july august september october november december",
	} {
		for i, word := range strings.Fields(series) {
			values[word] = float64(i + 1)
		}
	}
	return values
}()

// A token is a number in digits, a Latin word, or any other character. Groups of
// exactly three digits are thousands.
var token = regexp.MustCompile(`[1-9]\d{0,2}(?:,\d{3})+\b(?:\.\d+)?|[1-9]\d{0,2}(?:\.\d{3}){2,}|\d+(?:\.\d+|,\d{1,2}\b)?|[a-z]+|\S`)

// quantitiesOf finds the numbers of folded text, in digits or in English or
// Chinese words.
func quantitiesOf(s string) (figures []Figure) {
	spans := token.FindAllStringIndex(s, -1)
	tokens := make([]string, len(spans))
	for i, span := range spans {
		tokens[i] = s[span[0]:span[1]]
	}
	for i := 0; i < len(tokens); i++ {
		if v, ok := looseWords[tokens[i]]; ok {
			figures = append(figures, Figure{Value: format(v), Loose: true})
		}
		v, n, fraction := readFraction(tokens[i:])
		if !fraction {
			v, n = readNumber(tokens[i:])
		}
		if n == 0 {
			continue
		}
		start, end := spans[i][0], spans[i+n-1][1]
		if negative(s[:start]) {
			v, start = -v, start-1
		}
		unit, length := unitAround(s[:start], s[end:])
		loose := !fraction && unit == "" && vague(tokens[i:i+n], v, s[end:]) || fraction && ofPeriod(tokens[:i])
		figures = append(figures, Figure{Written: s[start : end+length], Value: format(v), Unit: unit, Loose: loose})
		i += n - 1
	}
	return figures
}

// classifiers are the Chinese words that stand between a count and what is counted.
const classifiers = "个位名人只头条张件份本台辆架艘株棵座栋间层家所次倍项种类批套箱包瓶页章岁"

// vague reports whether number words with no unit may be part of an idiom, as "one of",
// 一起, 十分 and 千万 are.
func vague(words []string, value float64, after string) bool {
	if words[0][0] <= 'z' {
		return words[0][0] > '9' && len(words) == 1 && value == 1
	}
	next, _ := utf8.DecodeRuneInString(after)
	counts := value > 1 && strings.ContainsRune(classifiers, next)
	spelt := len(words) > 1 && numberWords[words[0]] < 10 && numberWords[words[1]] >= 10
	return !counts && !spelt
}

// negative tells a minus sign from the hyphen of a range or a list item.
func negative(before string) bool {
	rest, dash := strings.CutSuffix(before, "-")
	trimmed := strings.TrimRight(rest, " (")
	return dash && trimmed != rest && !strings.ContainsAny(trimmed[max(len(trimmed)-1, 0):], "0123456789")
}

func format(v float64) string { return strconv.FormatFloat(v, 'g', 14, 64) }

// readNumber reads the number that tokens start with, such as "9,000", "two
// hundred and five", "1.5 million", "38万" or "三千零二十", and says how many
// tokens that took.
func readNumber(tokens []string) (value float64, n int) {
	var total, section, last float64 // above ten thousand or a thousand; below; the latest digit
	afterDigit := false
	for i, t := range tokens {
		v, word := numberWords[t]
		chinese := t[0] > 'z'
		switch {
		case t[0] >= '0' && t[0] <= '9':
			if i > 0 && (afterDigit || tokens[i-1][0] <= 'z') {
				return total + section + last, n
			}
			last, afterDigit = parseDigits(t), true
		case !word:
			if i == 0 || i != n || tokens[0][0] <= '9' || !(t == "-" && last >= 20 || t == "and" && !afterDigit) {
				return total + section + last, n
			}
			continue
		case v >= 1e4 || v == 1e3 && !chinese:
			if total > 0 && total < v {
				total *= v // 万亿
			} else if section+last == 0 {
				section = 1
			}
			total, section, last, afterDigit = total+(section+last)*v, 0, 0, false
		case v >= 100 || t == "十":
			if last == 0 {
				last = 1
			}
			section, last, afterDigit = section+last*v, 0, false
		case !afterDigit:
			last, afterDigit = v, v != 0
		case chinese && tokens[i-1][0] > 'z' && total+section == 0:
			last = last*10 + v // a year, digit by digit
		case !chinese && tokens[0][0] > '9' && v < 10 && last >= 20 && math.Mod(last, 10) == 0:
			last += v
		default:
			return total + section + last, n
		}
		n = i + 1
	}
	return total + section + last, n
}

func parseDigits(t string) float64 {
	if strings.Count(t, ".") > 1 {
		t = strings.ReplaceAll(t, ".", "")
	}
	if _, decimals, ok := strings.Cut(t, ","); ok && len(decimals) < 3 {
		t = strings.Replace(t, ",", ".", 1)
	}
	v, _ := strconv.ParseFloat(strings.ReplaceAll(t, ",", ""), 64)
	return v
}
