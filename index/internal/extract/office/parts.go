package office

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A part is an XML file within an OOXML file, with its links to others.
type part struct {
	root   *node
	byID   map[string]string // names of the linked parts; those outside the file are left out
	byKind map[string]string // the first of each kind, such as "styles"
}

// links returns a part without its root. The name of the whole package is "".
func (f *file) links(name string) part {
	p := part{byID: map[string]string{}, byKind: map[string]string{}}
	folder, base := path.Split(name)
	list := folder + "_rels/" + base + ".rels"
	if !f.archive.Has(list) {
		return p
	}
	for _, r := range f.optional(list, "links between its parts").all("Relationship") {
		target := r.attr("Target")
		if r.attr("TargetMode") == "External" {
			continue
		}
		if !strings.HasPrefix(target, "/") {
			target = path.Join(folder, target)
		}
		if plain, err := url.PathUnescape(target); err == nil && !f.archive.Has(target) {
			target = plain
		}
		kind := path.Base(r.attr("Type"))
		p.byID[r.attr("Id")], p.byKind[kind] = target, cmp.Or(p.byKind[kind], target)
	}
	return p
}

// part reads a part that the file can do without, as optional does.
func (f *file) part(name, place string) part {
	root := f.optional(name, place)
	if root == nil {
		return part{}
	}
	p := f.links(name)
	p.root = root
	return p
}

// mainPart reads the part that holds a document or a list of slides, and the file's properties.
func (f *file) mainPart(usual, element string) (main part, properties *node, problem *content.Problem) {
	top := f.links("")
	name := cmp.Or(top.byKind["officeDocument"], usual)
	if !f.archive.Has(name) {
		return part{}, nil, f.foreign()
	}
	root, problem := f.parse(name)
	if problem != nil {
		return part{}, nil, problem
	}
	if root.name != element {
		return part{}, nil, f.foreign()
	}
	main = f.links(name)
	main.root = root
	if name := cmp.Or(top.byKind["core-properties"], "docProps/core.xml"); f.archive.Has(name) {
		properties = f.optional(name, "title and date")
	}
	return main, properties, nil
}

// resultWith ends the reading of an OOXML file.
func (f *file) resultWith(properties *node) content.Result {
	return f.result(properties.child("title").text(), properties.child("modified").text(), properties.child("created").text())
}
