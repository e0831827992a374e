package structure

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A node is a numbered line, in the tree that the numbers make.
type node struct {
	number
	count
	line, end int
	parent    *node
	sequence  *sequence
	followed  bool // by the next of its sequence
}

// A sequence is the nodes that count on from one another.
type sequence struct {
	bytes, nodes int
	titled       int  // nodes that are headings, or whose text follows a title
	divided      bool // some node has others under it
}

// absolute reports whether a number tells a clause from all others without those above it.
func (n *node) absolute() bool {
	return n.word != "" || n.isDotted() || n.parent == nil || n.parent.isAnnex()
}

// isClause tells a contract's "3." from the third step of a list.
func (n *node) isClause() bool {
	const long = 250
	switch {
	case n.isStep():
		return false
	case n.word != "" || n.isDotted():
		return true
	case n.absolute():
		return n.sequence.nodes > 1 && (n.sequence.divided || 2*n.sequence.titled > n.sequence.nodes || n.sequence.bytes > long*n.sequence.nodes) && !strings.HasPrefix(n.style, "a") && !strings.HasPrefix(n.style, "i")
	}
	return n.parent.isClause()
}

type tree struct {
	lines []line
	open  []*node // outermost first
	all   []*node
}

// clauses returns a block for each clause of a text of some length.
func clauses(lines []line, numbered map[int]number, length int) (found Blocks) {
	t := tree{lines: lines}
	for i, l := range lines {
		n, ok := numbered[i]
		_, underNumber := numbered[i-1]
		switch {
		case ok:
			t.add(&node{number: n, line: i})
		case strings.HasPrefix(strings.ToUpper(l.text[:min(len(l.text), 10)]), "IN WITNESS"):
			t.close(0, l.start)
		case l.heading && !(underNumber && len(lines[i-1].text) < 20): // which would be that number's title
			t.interrupt(l.start)
		}
	}
	t.close(0, length)
	for _, n := range t.all {
		if !n.isClause() {
			continue
		}
		b := Block{Kind: Clause, Start: lines[n.line].start, End: n.end, Title: t.title(n)}
		// What follows the last of some lettered parts goes on with the clause above them.
		if !n.followed && !n.absolute() && !n.sequence.divided {
			b.End = min(b.End, paragraphEnd(lines, n.line, numbered))
		}
		b.Name, b.Number = t.cite(n)
		for above := n; above != nil; above = above.parent {
			b.Level++
		}
		found = append(found, b)
	}
	return found
}

// close ends the open nodes from a depth down.
func (t *tree) close(depth, at int) {
	for _, n := range t.open[depth:] {
		if n.end == 0 {
			n.end = at
		}
		n.sequence.bytes += n.end - t.lines[n.line].start
	}
	t.open = t.open[:depth]
}

// interrupt ends the text of the open nodes at a heading, but lets their sequences go on.
func (t *tree) interrupt(at int) {
	for _, n := range t.open {
		if n.end == 0 && !n.isAnnex() {
			n.end = at
		}
	}
}

func (t *tree) add(n *node) {
	depth, before, ok := t.place(n)
	if !ok {
		return
	}
	t.close(depth, t.lines[n.line].start)
	if n.sequence = new(sequence); before != nil {
		n.sequence, before.followed = before.sequence, true
	}
	if depth > 0 {
		n.parent = t.open[depth-1]
		n.parent.sequence.divided = n.parent.sequence.divided || n.isDotted() || !t.lines[n.parent.line].heading
	}
	n.sequence.nodes++
	if title := t.title(n); t.lines[n.line].heading || title != "" && len(n.rest) > len(title)+15 {
		n.sequence.titled++
	}
	t.open, t.all = append(t.open, n), append(t.all, n)
}

// place returns how many of the open nodes stay above n, and the one that it counts on from.
func (t *tree) place(n *node) (depth int, before *node, ok bool) {
	const deepest, mostMissed = 8, 3
	n.count = n.readings[0]
	under := func(above func(*node) bool) int {
		depth := 0
		for i, o := range t.open {
			if above(o) {
				depth = i + 1
			}
		}
		return depth
	}
	switch {
	case n.isAnnex():
		return 0, nil, len(t.all) > 0
	case n.isDotted():
		return under(func(o *node) bool {
			own := o.figures
			if !o.isDotted() {
				own = strconv.Itoa(o.value)
			}
			return o.isAnnex() || o.absolute() && strings.HasPrefix(n.figures, own+".")
		}), nil, true
	case n.word != "" && !n.isStep():
		return under(func(o *node) bool {
			return o.word != "" && !o.isDotted() && !o.isStep() && rankOf(o.number) < rankOf(n.number)
		}), nil, true
	}
	for missed := range mostMissed + 1 {
		for i, o := range slices.Backward(t.open) {
			inList := i > 0 && t.lines[n.line].heading && !t.lines[o.line].heading
			if j := slices.Index(n.readings, count{o.style, o.value + 1 + missed}); j >= 0 && !inList {
				n.count = n.readings[j]
				return i, o, true
			}
			// "2." follows "1.3", even if no line was numbered "1.".
			if top, _, _ := strings.Cut(o.figures, "."); o.isDotted() && o.parent == nil && n.style == "1." && top == strconv.Itoa(n.value-1) {
				return i, &node{sequence: &sequence{nodes: 1, divided: true}}, true
			}
		}
		if j := slices.IndexFunc(n.readings, func(c count) bool { return c.value == 1 }); j >= 0 && len(t.open) < deepest {
			// A sequence starts again in its own place, unless a colon leads to it.
			n.count, depth = n.readings[j], len(t.open)
			if same := slices.IndexFunc(t.open, func(o *node) bool { return o.style == n.style }); same >= 0 && (!t.introduced(n) || !t.open[same].absolute()) &&
				!slices.ContainsFunc(t.open[same:], (*node).isDotted) {
				depth = same
			}
			for depth > 0 && (t.open[depth-1].end != 0 || t.lines[n.line].heading && !t.lines[t.open[depth-1].line].heading && t.open[depth-1].word == "") {
				depth--
			}
			return depth, nil, true
		}
	}
	return 0, nil, n.style == "1." && (len(t.open) == 0 || t.lines[n.line].heading)
}

func (t *tree) introduced(n *node) bool {
	return n.line > 0 && (strings.HasSuffix(t.lines[n.line-1].text, ":") || strings.HasSuffix(t.lines[n.line-1].text, "："))
}

func rankOf(n number) int {
	if n.isAnnex() {
		return 0
	}
	return map[string]int{"part": 1, "chapter": 2, "章": 2, "节": 3, "節": 3, "article": 4, "artikel": 4, "条": 4, "條": 4, "section": 5, "§": 5, "clause": 6}[n.word]
}

// cite returns how a person names a clause, and its bare number.
func (t *tree) cite(n *node) (name, bare string) {
	if !n.absolute() {
		name, bare = t.cite(n.parent)
		part := "(" + n.figures + ")"
		if strings.HasSuffix(n.style, ".") && unicode.IsUpper(rune(n.figures[0])) {
			part = "." + n.figures
		}
		return name + part, bare + part
	}
	if bare = n.figures; !n.isDotted() && n.value > 0 {
		bare = strconv.Itoa(n.value)
	}
	switch {
	case n.word != "" && n.word[0] < utf8.RuneSelf:
		name = strings.ToUpper(n.word[:1]) + n.word[1:] + " " + n.figures
	case n.word != "" || n.figures[0] >= utf8.RuneSelf:
		name = strings.TrimRight(n.written, ".:、")
	case t.lines[n.line].heading:
		name = "section " + n.figures
	default:
		name = "clause " + n.figures
	}
	if n.isAnnex() {
		return name, ""
	}
	for above := n.parent; above != nil; above = above.parent {
		if above.isAnnex() || above == n.parent && n.word == "section" && !n.isDotted() {
			outer, _ := t.cite(above)
			return outer + ", " + name, bare
		}
	}
	return name, bare
}

// title returns the few words in capitals that a clause opens with, as in "4.2 Late Payment. The".
func (t *tree) title(n *node) string {
	const mostWords = 9
	rest := strings.TrimLeft(n.rest, "-–—: ")
	end := strings.IndexAny(rest, ".:")
	if end < 0 && len(t.lines[n.line].text) > 100 || end >= 0 && end+1 < len(rest) && !strings.ContainsRune(" *", rune(rest[end+1])) {
		return ""
	} else if end >= 0 {
		rest = rest[:end]
	}
	words := strings.Fields(strings.Trim(rest, "*"))
	lower := func(word string) bool {
		r, _ := utf8.DecodeRuneInString(word)
		return unicode.IsLower(r) && len(word) > 4 || unicode.Is(unicode.Han, r) && (len(word) > 36 || strings.ContainsAny(word, "，。；："))
	}
	if len(words) == 0 || len(words) > mostWords || slices.ContainsFunc(words, lower) || unicode.IsLower([]rune(words[0])[0]) || unicode.IsLower([]rune(words[len(words)-1])[0]) {
		return ""
	}
	return strings.Join(words, " ")
}
