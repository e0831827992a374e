package office

import (
	"cmp"
	"regexp"
	"slices"
)

const (
	bullet     = "-"
	maxPattern = 200 // bytes of a pattern such as "Article %1.%2"
)

// wordNumbering counts a document's numbered paragraphs, which store no numbers.
type wordNumbering struct{ lists map[string]*wordList }

// A wordList is one use of a definition of levels. All its uses share a counter.
type wordList struct {
	*counter
	levels   [levels]*node
	restarts [levels]*node // each holds for the list's first item of that level
}

func numberingOf(root *node, styles wordStyles) *wordNumbering {
	definitions, used := map[string]*wordList{}, map[string]string{}
	links := map[string]string{}
	for _, n := range root.all("abstractNum") {
		definition := &wordList{counter: &counter{}}
		for _, l := range n.all("lvl") {
			definition.levels[levelOf(l.number("ilvl", 0))] = l
		}
		id := n.attr("abstractNumId")
		definitions[id], links[id] = definition, n.val("numStyleLink")
	}
	nums := root.all("num")
	for _, n := range nums {
		used[n.attr("numId")] = n.val("abstractNumId")
	}
	lists := map[string]*wordList{}
	for _, n := range nums {
		id := n.val("abstractNumId")
		definition := definitions[id]
		if style := links[id]; style != "" {
			definition = cmp.Or(definitions[used[styles[style].val("pPr", "numPr", "numId")]], definition)
		}
		if definition == nil {
			continue
		}
		list := *definition
		for _, o := range n.all("lvlOverride") {
			l := levelOf(o.number("ilvl", 0))
			list.levels[l], list.restarts[l] = cmp.Or(o.child("lvl"), list.levels[l]), o.child("startOverride")
		}
		lists[n.attr("numId")] = &list
	}
	delete(lists, "0") // it stands for no list
	return &wordNumbering{lists}
}

func levelOf(n int) int { return min(max(n, 0), levels-1) }

// next counts a paragraph, and returns its number or bullet if it is in a list.
func (w *wordNumbering) next(s wordStyle) (marker string, depth int, listed bool) {
	list := w.lists[s.list]
	if list == nil {
		return "", 0, false
	}
	if depth = s.depth; depth < 0 {
		// A style may be tied to its level from the level's side alone.
		depth = slices.IndexFunc(list.levels[:], func(l *node) bool { return l.val("pStyle") != "" && slices.Contains(s.ids, l.val("pStyle")) })
	}
	depth = levelOf(depth)
	list.next(depth, list.start)
	if restart := list.restarts[depth]; restart != nil {
		list.set(depth, restart.number("val", 1))
		list.restarts[depth] = nil
	}
	for l := depth + 1; l < levels; l++ {
		if depth < list.levels[l].child("lvlRestart").number("val", l) {
			list.started[l] = false
		}
	}
	marker = list.marker(depth)
	return marker, depth, marker != ""
}

func (list *wordList) start(level int) int { return list.levels[level].child("start").number("val", 0) }

var placeholder = regexp.MustCompile(`%[1-9]`)

func (list *wordList) marker(depth int) string {
	own := list.levels[depth]
	pattern := own.val("lvlText")
	if own.val("numFmt") == "bullet" || len(pattern) > maxPattern {
		return bullet
	}
	return placeholder.ReplaceAllStringFunc(pattern, func(m string) string {
		l := int(m[1] - '1')
		format := list.levels[l].val("numFmt")
		if own.on("isLgl") && format != "decimalZero" {
			format = "decimal"
		}
		return numeral(format, list.n[l])
	})
}
