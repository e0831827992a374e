package tally

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// rowNumber is the column that counts the rows, from 1.
const rowNumber = "n"

// A token is a word of SQL in capitals, a sign, a number, a quoted text, or else a column.
type token struct {
	text   string
	column *column
}

// A query is a SELECT that has only tokens of this package's choosing, so it can do nothing but read the table.
type query []token

var (
	tokens     = regexp.MustCompile("'(?:[^']|'')*'|\"[^\"]*\"|`[^`]*`|" + `\d+(?:\.\d+)?\b|[A-Z]{2,}\b|[\p{L}\p{N}_]+|<=|>=|<>|!=|\S`)
	literal    = regexp.MustCompile(`^(?:'.*'|\d+(?:\.\d+)?|<=|>=|<>|!=|[(),*+/=<>-])$`)
	aggregates = []string{"COUNT", "SUM", "AVG", "MIN", "MAX"}
	arithmetic = []string{"+", "-", "*", "/"}
	ordering   = append([]string{"<", ">", "<=", ">=", "BETWEEN"}, arithmetic...)
	// reserved are the other words that SQLite does not take for a column's name.
	reserved = strings.Fields(`add all alter autoincrement case cast check collate commit constraint create cross current_date current_time default deferrable delete drop else escape except exists
		false foreign full index inner insert intersect into isnull join left natural nothing notnull on outer primary raise references returning right set table then to transaction true union unique update using values when with`)
)

func isWord(id string) bool {
	_, known := english[strings.ToUpper(id)]
	return known || slices.Contains(reserved, id)
}

// A Fault is why a column or a table, which it names, cannot be computed with.
type Fault struct{ Name, Cause string }

func (f *Fault) Error() string { return f.Name + ": " + f.Cause }

func (t *Table) parse(sql string) (q query, _ error) {
	if t.fault != nil {
		return nil, t.fault
	}
	aliases := map[string]query{}
	all := tokens.FindAllString(strings.TrimRight(sql, "; \n"), -1)
	for i := 0; i < len(all); i++ {
		s := all[i]
		name, word := strings.ToLower(strings.Trim(s, "\"`")), strings.ToUpper(s)
		_, known := english[word]
		at := slices.IndexFunc(t.columns, func(c column) bool { return c.id == name || c.id == name+"_" && !known })
		switch {
		case word == "AS" && i+1 < len(all): // an alias is replaced by what it names
			i++
			aliases[strings.ToLower(all[i])] = slices.Clone(q[q.itemStart():])
		case at >= 0:
			q = append(q, token{t.columns[at].id, &t.columns[at]})
		case aliases[name] != nil:
			q = append(q, aliases[name]...)
		case known || literal.MatchString(s):
			if known {
				s = word
			}
			q = append(q, token{text: s})
		case s[0] == '"' && len(s) > 1:
			q = append(q, token{text: "'" + strings.ReplaceAll(s[1:len(s)-1], "'", "''") + "'"})
		default:
			return nil, fmt.Errorf("%q is no column", s)
		}
	}
	if len(q) == 0 || q[0].text != "SELECT" {
		return nil, errors.New("it is no SELECT")
	}
	return q, q.check()
}

func (q query) at(i int) string {
	if i < 0 || i >= len(q) {
		return ""
	}
	return q[i].text
}

// itemStart returns where the last item of a SELECT's list starts.
func (q query) itemStart() int {
	depth := 0
	for i, tok := range slices.Backward(q) {
		if depth += map[string]int{")": 1, "(": -1}[tok.text]; depth == 0 && (tok.text == "," || tok.text == "SELECT") {
			return i + 1
		}
	}
	return 0
}

// check refuses what SQLite would answer wrongly without a word: it takes text for 0 in a sum,
// and sorts "9" after "10".
func (q query) check() error {
	for i, tok := range q {
		if tok.text == "FROM" && (q.at(i+1) != "T" || q.at(i+2) == ",") {
			return errors.New("it reads another table")
		} else if tok.column == nil {
			continue
		}
		c, outer := tok.column, i-1
		for q.at(outer) == "(" || q.at(outer) == "DISTINCT" {
			outer--
		}
		function := q.at(outer)
		adds := slices.Contains([]string{"SUM", "AVG", "ABS", "ROUND"}, function) || slices.Contains(arithmetic, q.at(i-1)) || slices.Contains(arithmetic, q.at(i+1))
		weighs := function == "MIN" || function == "MAX" || function == "JULIANDAY" || function == "STRFTIME" || q.at(i-2) == "ORDER" && q[i:].find("LIMIT") < q[i:].find() ||
			slices.Contains(ordering, q.at(i-1)) || slices.Contains(ordering, q.at(i+1))
		switch {
		case c.fault != "" && (adds || weighs || q.at(i+1) == "LIKE" || function == "SUBSTR"):
			return &Fault{c.name, c.fault}
		case c.noSum != "" && (function == "SUM" || function == "AVG"):
			return &Fault{c.name, c.noSum}
		case c.kind == texts && weighs, c.kind != numbers && adds, c.kind == numbers && (function == "JULIANDAY" || function == "STRFTIME"):
			return fmt.Errorf("%s is a column of %s", c.id, c.kind)
		}
	}
	return nil
}

// find returns the index of a word that is in no brackets, or else the query's length.
func (q query) find(words ...string) int {
	depth := 0
	for i, tok := range q {
		if depth += map[string]int{"(": 1, ")": -1}[tok.text]; depth < 0 || depth == 0 && slices.Contains(words, tok.text) {
			return i
		}
	}
	return len(q)
}

// selects returns the query and each one inside it, if it reads the table.
func (q query) selects() (all []query) {
	for i, tok := range q {
		if own := q[i : i+q[i:].find()]; tok.text == "SELECT" && own.find("FROM") < len(own) {
			all = append(all, own)
		}
	}
	return all
}

// items returns those of the SELECT's list.
func (q query) items() (items []query) {
	for list := q[1:q.find("FROM")]; len(list) > 0; {
		end := list.find(",")
		items, list = append(items, list[:end]), list[min(end+1, len(list)):]
	}
	return items
}

// functions returns the aggregates in the SELECT's own list.
func (q query) functions() (names []string) {
	for _, item := range q.items() {
		for _, tok := range item {
			if tok.text == "SELECT" {
				break
			} else if slices.Contains(aggregates, tok.text) {
				names = append(names, tok.text)
			}
		}
	}
	return names
}

// sql writes the query. Division is exact, empty cells sort last, and ties go by the rows' order, or against it.
func (q query) sql(backwards bool) string {
	var out strings.Builder
	sorting := false
	endSort := func() {
		if sorting {
			fmt.Fprintf(&out, "NULLS LAST, %s %s ", rowNumber, map[bool]string{true: "DESC", false: "ASC"}[backwards])
		}
		sorting = false
	}
	end := -1
	for i, tok := range q {
		if i == end {
			endSort()
		}
		if tok.text == "ORDER" {
			sorting, end = true, i+q[i:].find("LIMIT")
		} else if tok.text == "/" {
			out.WriteString("* 1.0 ")
		}
		out.WriteString(tok.text + " ")
	}
	endSort()
	return out.String()
}
