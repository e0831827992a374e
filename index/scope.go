package index

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gloss/gloss/index/internal/extract"
	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/walk"
	"github.com/gloss/gloss/internal/text"
)

// A Scope limits what can be read, to the documents that pass each of its filters.
// The zero Scope is the whole index.
type Scope struct {
	// In lists files and folders, matched by whole path components. It is an
	// error for one of them to match nothing that is indexed.
	In []string
	// Types lists extensions, and kinds such as "sheet".
	Types []string
	// A document's date, or else its file's, is not before After and is before Before.
	After, Before time.Time
	// Where gives, for fields and tags, the values of which a document must have one.
	Where map[string][]string
	// IDs lists records of corpora and mailboxes. A file that is one document has the ID "".
	IDs []string
	// Within, unless it is empty, lists the absolute paths beyond which nothing exists.
	Within []string
}

func (s Scope) byDocument() bool {
	return len(s.Where)+len(s.IDs) > 0 || !s.After.IsZero() || !s.Before.IsZero()
}

func (s Scope) whole() bool { return len(s.In)+len(s.Types)+len(s.Within) == 0 && !s.byDocument() }

// files returns the files, read or not, that may hold documents in the scope.
func (s Scope) files(tx *store.Tx) ([]store.File, roots, error) {
	files, err := tx.Files()
	if err != nil {
		return nil, nil, err
	}
	added, err := loadRoots(tx)
	if err != nil {
		return nil, nil, err
	}
	if limit := setOf(s.Within); len(limit) > 0 {
		files = slices.DeleteFunc(files, func(f store.File) bool { return !limit.holds(f.Path) })
	}
	in, types := pathSet{}, map[string]bool{}
	for _, path := range s.In {
		names, err := spellings(path)
		if err != nil {
			return nil, nil, err
		}
		own := setOf(names)
		if path == "" || !slices.ContainsFunc(files, func(f store.File) bool { return own.holds(f.Path) }) {
			return nil, nil, notIndexed("nothing is indexed in %q; check the path, or add it with `gloss add`", path)
		}
		in[names[0]], in[names[len(names)-1]] = true, true
	}
	for _, given := range s.Types {
		name := strings.ToLower(strings.TrimLeft(given, "*. "))
		types[name] = true
		if !extract.KnownType(name) && !slices.ContainsFunc(files, func(f store.File) bool { return extract.Types(f.Path)[0] == name }) {
			return nil, nil, invalidError{fmt.Errorf("unknown type %q; use an extension such as pdf, or text, markdown, word, sheet, slides, mail, picture or code", given)}
		}
	}
	return slices.DeleteFunc(files, func(f store.File) bool {
		return len(in) > 0 && !in.holds(f.Path) || len(types) > 0 && !slices.ContainsFunc(typesOf(tx, f), func(t string) bool { return types[t] })
	}), added, nil
}

// typesOf tells Thunderbird's mailboxes, which have no extension, by their messages' IDs.
func typesOf(tx *store.Tx, f store.File) []string {
	if filepath.Ext(f.Path) == "" {
		if d, _ := tx.AnyDocument(f.ID); d != nil && d.ID != "" {
			return extract.Types(".mbox")
		}
	}
	return extract.Types(f.Path)
}

// documents returns the numbers of the documents in the scope, in order; or nil if that is all of them.
func (s Scope) documents(tx *store.Tx) ([]int64, error) {
	if s.whole() {
		return nil, nil
	}
	files, added, err := s.files(tx)
	if err != nil {
		return nil, err
	}
	ids, byID := make([]int64, len(files)), map[int64]store.File{}
	for i, f := range files {
		ids[i], byID[f.ID] = f.ID, f
	}
	if !s.byDocument() {
		numbers, err := tx.Numbers(ids)
		return append([]int64{}, numbers...), err
	}
	docs, err := tx.Descriptions(ids)
	numbers := []int64{}
	for _, d := range docs {
		if s.passes(d.Document, byID[d.File], added) {
			numbers = append(numbers, d.Number)
		}
	}
	return numbers, err
}

// passes applies the filters on IDs, dates and fields.
func (s Scope) passes(d content.Document, f store.File, added roots) bool {
	if len(s.IDs) > 0 && !slices.Contains(s.IDs, d.ID) {
		return false
	}
	if d.Date.IsZero() {
		d.Date = time.Unix(0, f.Mtime)
	}
	if !s.After.IsZero() && d.Date.Before(s.After) || !s.Before.IsZero() && !d.Date.Before(s.Before) {
		return false
	}
	same := func(a, b string) bool { return text.Fold(content.OneLine(a)) == text.Fold(content.OneLine(b)) }
	for key, wanted := range s.Where {
		values := added.tags(f.Path, text.Fold(key))
		for field, own := range d.Fields {
			if same(field, key) {
				values = append(values, own...)
			}
		}
		if !slices.ContainsFunc(values, func(v string) bool { return slices.ContainsFunc(wanted, func(w string) bool { return same(v, w) }) }) {
			return false
		}
	}
	return true
}

// mayPass is passes for what could not be read of a file. Its date and fields are
// unknown, so only a tag that some root has can rule it out.
func (s Scope) mayPass(f store.File, added roots) bool {
	tags := Scope{Where: map[string][]string{}}
	for key, wanted := range s.Where {
		for _, root := range added {
			if len(root.Tags[text.Fold(key)]) > 0 {
				tags.Where[key] = wanted
			}
		}
	}
	return tags.passes(content.Document{}, f, added)
}

// spellings returns the names under which path may be indexed: a link that was
// met in a folder keeps its name, and one that was added itself does not.
func spellings(path string) ([]string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	canonical, err := walk.Canonical(abs)
	return slices.Compact([]string{abs, canonical}), err
}
