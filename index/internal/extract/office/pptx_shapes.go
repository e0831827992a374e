package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A slide is one that is being read.
type slide struct {
	*deck
	part           part
	layout, master part
	place, title   string
}

// shapes reads shapes and groups of them, in the order in which a screen reader would.
func (s *slide) shapes(tree *node) (blocks []block) {
	for _, shape := range tree.all("sp", "pic", "graphicFrame") {
		body, holder := shape.child("txBody"), placeholderOf(shape)
		switch role := holder.attr("type"); {
		case role == "sldNum" || role == "dt":
		case role == "ftr":
			s.footers = append(s.footers, block{text: drawnText(body)})
		case (role == "title" || role == "ctrTitle") && s.title == "":
			s.title = drawnText(body)
		case shape.find("tbl") != nil:
			blocks = append(blocks, s.table(shape.find("tbl"))...)
		case shape.find("oleObj") != nil:
			object := shape.find("oleObj")
			blocks = append(blocks, objectOf(s.part, object, object.attr("progId"))...)
		default:
			blocks = append(blocks, s.text(body, s.inherited(holder))...)
			area := areaOf(shape.child("spPr", "xfrm", "ext"))
			// The text is matched only so that its picture bullets are not.
			for _, n := range shape.all("txBody", "blip", "chart", "relIds") {
				blocks = append(blocks, s.graphic(s.part, n, area, s.place)...)
			}
		}
	}
	return blocks
}

func placeholderOf(shape *node) *node { return shape.find("nvPr").child("ph") }

// inherited returns the list styles that a placeholder has from the layout and the master, nearest first.
func (s *slide) inherited(holder *node) (styles []*node) {
	if holder == nil {
		return nil
	}
	for _, shape := range s.layout.root.all("sp") {
		if other := placeholderOf(shape); other != nil && other.attr("idx") == holder.attr("idx") {
			styles = append(styles, shape.child("txBody", "lstStyle"))
			break
		}
	}
	if slices.Contains([]string{"", "body", "obj"}, holder.attr("type")) {
		styles = append(styles, s.master.root.child("txStyles", "bodyStyle"))
	}
	return styles
}

// text reads the paragraphs of a shape or a cell.
func (s *slide) text(body *node, inherited []*node) (blocks []block) {
	var count [levels]int
	var schemes [levels]string
	styles := append([]*node{body.child("lstStyle")}, inherited...)
	for _, p := range body.all("p") {
		b := block{text: drawnLine(p), level: levelOf(p.child("pPr").number("lvl", 0))}
		if strings.TrimSpace(b.text) == "" {
			continue
		}
		sign := bulletOf(p.child("pPr"))
		for _, style := range styles {
			sign = cmp.Or(sign, bulletOf(style.child("lvl"+strconv.Itoa(b.level+1)+"pPr")))
		}
		// Numbers run on only while paragraphs of a level keep their scheme and start.
		scheme := sign.attr("type") + sign.attr("startAt")
		if scheme != schemes[b.level] {
			count[b.level] = sign.number("startAt", 1) - 1
		}
		clear(schemes[b.level:])
		schemes[b.level] = scheme
		switch {
		case sign == nil || sign.name == "buNone":
		case sign.name == "buAutoNum":
			count[b.level]++
			b.kind, b.marker = item, autoNumber(sign.attr("type"), count[b.level])
		default:
			b.kind, b.marker = item, bullet
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func bulletOf(properties *node) *node {
	return cmp.Or(properties.child("buNone"), properties.child("buAutoNum"), properties.child("buChar"), properties.child("buBlip"))
}

var autoFormats = map[string]string{
	"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman",
	"circleNum": "decimalEnclosedCircle", "ea1": "chineseCounting",
}

// autoNumber writes n in a scheme such as "alphaLcParenR".
func autoNumber(scheme string, n int) string {
	number := strconv.Itoa(n)
	for prefix, format := range autoFormats {
		if strings.HasPrefix(scheme, prefix) {
			number = numeral(format, n)
		}
	}
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + number + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		return number + ")"
	case strings.HasSuffix(scheme, "Plain"):
		return number
	}
	return number + "."
}

// table reads a table, which has an element for every cell, merged or not.
func (s *slide) table(n *node) []block {
	var grid [][]cell
	for _, tr := range n.all("tr") {
		var row []cell
		for _, tc := range tr.all("tc") {
			c := cell{merged: tc.flag("vMerge")}
			if c.spanned = tc.flag("hMerge"); !c.merged && !c.spanned {
				c.blocks = s.text(tc.child("txBody"), nil)
			}
			row = append(row, c)
		}
		grid = append(grid, row)
	}
	return s.tableOf(grid)
}
