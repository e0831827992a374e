package tally

import (
	"slices"
	"strings"
)

// english has every word of SQL that a query may use, and chinese those that it says otherwise than by nothing.
var (
	english = map[string]string{
		"SELECT": "", "FROM": "", "T": "", "BY": "", "AS": "", "ASC": "", "WHERE": ", where", "HAVING": ", where", "GROUP": ", for each", "ORDER": ", sorted by",
		"DESC": "from the highest", "LIMIT": ", the first", "OFFSET": "after", "DISTINCT": "different", "AND": "and", "OR": "or", "NOT": "not", "IN": "is one of",
		"LIKE": "has", "BETWEEN": "is between", "IS": "is", "NULL": "empty", "COUNT": "the number of", "SUM": "the sum of", "AVG": "the average of",
		"MIN": "the lowest", "MAX": "the highest", "ABS": "the size of", "ROUND": "rounded", "JULIANDAY": "the day of", "SUBSTR": "part of", "STRFTIME": "part of",
	}
	chinese = map[string]string{
		"WHERE": "，条件是", "HAVING": "，条件是", "GROUP": "，分组依据是", "ORDER": "，排序依据是", "DESC": "从高到低", "LIMIT": "，取前", "OFFSET": "跳过", "DISTINCT": "不同的",
		"AND": "且", "OR": "或", "NOT": "不", "IN": "属于", "LIKE": "包含", "BETWEEN": "介于", "IS": "为", "NULL": "空", "COUNT": "计数", "SUM": "合计", "AVG": "平均",
		"MIN": "最小", "MAX": "最大", "ABS": "绝对值", "ROUND": "取整", "JULIANDAY": "日期", "SUBSTR": "截取", "STRFTIME": "截取",
	}
	signsInEnglish = map[string]string{"=": "is", "<>": "is not", "!=": "is not", "<=": "≤", ">=": "≥", "*": "×", "(*)": "rows", rowNumber: "row"}
	signsInChinese = map[string]string{"=": "为", "<>": "不为", "!=": "不为", "<=": "≤", ">=": "≥", "*": "×", "(*)": "各行", rowNumber: "行号"}
)

// words says what a query computes, word for word, so that a person can check it.
func (q query) words(inChinese bool) string {
	words, signs := english, signsInEnglish
	if inChinese {
		words, signs = chinese, signsInChinese
	}
	var said []string
	for i := 0; i < len(q); i++ {
		s := q[i].text
		// A function of one thing needs no brackets.
		if one := q.at(i+2) == ")" || q.at(i+1) == "DISTINCT"; s == "(" && one && slices.Contains(aggregates, q.at(i-1)) {
			end := i + 1 + q[i+1:].find()
			if inner := q[i+1 : end]; inner.at(0) == "*" {
				said = append(said, signs["(*)"])
			} else {
				said = append(said, inner.words(inChinese))
			}
			i = end
			continue
		}
		if _, isWord := english[s]; isWord {
			s = words[s]
		} else if sign, ok := signs[s]; ok {
			s = sign
		} else if q[i].column != nil {
			s = q[i].column.name
		} else if s[0] == '\'' {
			if s = strings.ReplaceAll(s[1:len(s)-1], "''", "'"); q.at(i-1) == "LIKE" {
				s = strings.ReplaceAll(strings.Trim(s, "%"), "%", "…")
			}
			s = "“" + s + "”"
		}
		if s != "" {
			said = append(said, s)
		}
	}
	return strings.NewReplacer(" , ", ", ", " ，", "，", "( ", "(", " )", ")").Replace(strings.Join(said, " "))
}
