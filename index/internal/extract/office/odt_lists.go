package office

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// list reads an outermost list.
func (w *writer) list(n *node) []block {
	name := n.attr("style-name")
	if name == "" {
		name, _ = w.styles.listOf(cmp.Or(n.find("p"), n.find("h")).attr("style-name"))
	}
	count := w.lists[n.attr("continue-list")]
	if count == nil && n.flag("continue-numbering") {
		count = w.lastLists[name]
	}
	style := cmp.Or(w.styles.lists[name], &listStyle{})
	if style == w.styles.outline {
		count = &w.outline
	}
	count = cmp.Or(count, &counter{})
	w.lastLists[name] = count
	if id := n.attr("id"); id != "" {
		w.lists[id] = count
	}
	return w.items(n, style, count, 0)
}

// items reads one level of a list. An item's number goes to its first paragraph,
// and one that only holds a deeper list has none.
func (w *writer) items(list *node, style *listStyle, count *counter, depth int) (blocks []block) {
	for _, entry := range list.kids {
		numbered := entry.name == "list-item"
		own := cmp.Or(w.styles.lists[entry.attr("style-override")], style)
		for _, n := range entry.kids {
			switch n.name {
			case "list":
				blocks = append(blocks, w.items(n, cmp.Or(w.styles.lists[n.attr("style-name")], style), count, levelOf(depth+1))...)
				numbered = false
			case "p", "h":
				deleted := w.deleting != ""
				read := w.paragraph(n, false)
				b := &read[0]
				if numbered && !(deleted && w.deleting != "") {
					b.marker = own.next(count, depth, entry.number("start-value", -1))
					w.spend(len(b.marker))
				}
				if b.kind == paragraph && (b.marker != "" || !numbered) {
					b.kind, b.level = item, depth
				} else if b.marker == bullet {
					b.marker = ""
				}
				blocks, numbered = append(blocks, read...), false
			default:
				blocks = append(blocks, w.block(n)...)
			}
		}
	}
	return blocks
}

// outlineNumber counts a heading that stands in no list, and returns its number if it has one.
func (w *writer) outlineNumber(h *node, depth int) string {
	list, named := w.styles.listOf(h.attr("style-name"))
	if h.flag("is-list-header") || named && w.styles.lists[list] != w.styles.outline || w.styles.outline[depth] == nil {
		return ""
	}
	restart := -1
	if h.flag("restart-numbering") {
		restart = h.number("start-value", w.styles.outline.start(depth))
	}
	marker := w.styles.outline.next(&w.outline, depth, restart)
	w.spend(len(marker))
	return marker
}

func (s *listStyle) start(level int) int { return s[level].number("start-value", 1) }

var odtPlaceholder = regexp.MustCompile(`%(?:10|[1-9])%`)

// next counts an item, from restart unless that is negative, and returns its number or bullet.
func (s *listStyle) next(count *counter, depth, restart int) string {
	count.next(depth, s.start)
	if restart >= 0 {
		count.set(depth, restart)
	}
	clear(count.started[depth+1:])
	own := s[depth]
	pattern, prefix, suffix := own.attr("num-list-format"), own.attr("num-prefix"), own.attr("num-suffix")
	if _, numbered := own.lookup("num-format"); !numbered || len(pattern+prefix+suffix) > maxPattern {
		return bullet
	}
	if pattern != "" { // LibreOffice's, which can say more than the standard's attributes
		return odtPlaceholder.ReplaceAllStringFunc(pattern, func(m string) string {
			level, _ := strconv.Atoi(strings.Trim(m, "%"))
			return s.numeral(level-1, count)
		})
	}
	var numbers []string
	for level := max(0, depth+1-max(own.number("display-levels", 1), 1)); level <= depth; level++ {
		if number := s.numeral(level, count); number != "" {
			numbers = append(numbers, number)
		}
	}
	return prefix + strings.Join(numbers, ".") + suffix
}

// odtFormats names formats by their first number.
var odtFormats = map[string]string{
	"": "none", "a": "lowerAlphabet", "A": "upperAlphabet", "i": "lowerRoman", "I": "upperRoman", "01": "decimalZero",
	"一": "chineseCounting", "壹": "chineseLegalSimplified", "①": "decimalEnclosedCircle", "甲": "ideographTraditional",
	"子": "ideographZodiac", "ア": "aiueoFullWidth", "가": "ganada", "а": "russianLower", "А": "russianUpper", "1st": "ordinal",
}

func (s *listStyle) numeral(level int, count *counter) string {
	first, _, _ := strings.Cut(s[level].attr("num-format"), ",")
	format := odtFormats[first]
	if s[level].flag("num-letter-sync") {
		format = strings.Replace(format, "Alphabet", "Letter", 1)
	}
	return numeral(format, count.n[level])
}
