package sheet

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"
)

// A layout is what excelize's stream of rows leaves out. Its other ways to ask
// allocate every cell up to the last one, and the stream passes over damage.
type layout struct {
	merges        []merge
	uncomputed    []string // cells with a formula and no result
	hiddenRows    map[int]bool
	hiddenColumns [][2]int        // the first and the last of each run
	struck        map[[2]int]bool // by column and row
}

func layoutOf(sheet []byte, struckStyles map[string]bool, step func()) (l layout, err error) {
	l.hiddenRows, l.struck = map[int]bool{}, map[[2]int]bool{}
	rows, row := 0, 0
	hidden := func(e xml.StartElement) bool {
		return attribute(e, "hidden") == "1" || attribute(e, "hidden") == "true"
	}
	number := func(e xml.StartElement, name string) int {
		n, _ := strconv.Atoi(attribute(e, name))
		return n
	}
	var cell xml.StartElement
	var inValue, formula, value bool
	for d := decoder(sheet); ; {
		token, err := d.Token()
		if err == io.EOF {
			return l, nil
		} else if err != nil {
			return l, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			switch inValue = t.Name.Local == "v"; t.Name.Local {
			case "row":
				if rows++; rows%stepRows == 0 {
					step()
				}
				if row = cmp.Or(number(t, "r"), row+1); hidden(t) {
					l.hiddenRows[row] = true
				}
			case "col":
				if hidden(t) {
					l.hiddenColumns = append(l.hiddenColumns, [2]int{number(t, "min"), number(t, "max")})
				}
			case "c":
				if cell, formula, value = t, false, false; struckStyles[attribute(t, "s")] {
					column, _, _ := excelize.CellNameToCoordinates(attribute(t, "r"))
					l.struck[[2]int{column, row}] = true
				}
			case "f":
				formula = true
			case "v", "is":
				value = t.Name.Local == "is" || attribute(cell, "t") == "str" // text may be empty
			case "mergeCell":
				from, to, _ := strings.Cut(attribute(t, "ref"), ":")
				left, top, errFrom := excelize.CellNameToCoordinates(from)
				right, bottom, errTo := excelize.CellNameToCoordinates(to)
				if errFrom == nil && errTo == nil {
					l.merges = append(l.merges, merge{left, top, right, bottom})
				}
			}
		case xml.CharData:
			value = value || inValue
		case xml.EndElement:
			if inValue = false; t.Name.Local == "c" && formula && !value {
				l.uncomputed = append(l.uncomputed, attribute(cell, "r"))
			}
		}
	}
}

// textBoxes returns the text of the shapes that are drawn on a sheet.
func textBoxes(f *excelize.File, sheet string) (texts []string) {
	for _, r := range relations(f, sheet) {
		if path.Base(r.Type) != "drawing" {
			continue
		}
		d := decoder(partOf(f, r.Target))
		for token, err := d.Token(); err == nil; token, err = d.Token() {
			var box struct {
				Paragraphs []struct {
					Runs []string `xml:"r>t"`
				} `xml:"p"`
			}
			if t, ok := token.(xml.StartElement); !ok || t.Name.Local != "txBody" || d.DecodeElement(&box, &t) != nil {
				continue
			}
			for _, p := range box.Paragraphs {
				if text := strings.Join(p.Runs, ""); text != "" {
					texts = append(texts, text)
				}
			}
		}
	}
	return texts
}

// sheetParts returns the name of each sheet's part, by the sheet's name.
func sheetParts(f *excelize.File) map[string]string {
	byID, byName := map[string]string{}, map[string]string{}
	for _, book := range relations(f, "") {
		if path.Base(book.Type) == "officeDocument" {
			for _, r := range relations(f, book.Target) {
				byID[r.ID] = r.Target
			}
		}
	}
	if f.WorkBook != nil {
		for _, s := range f.WorkBook.Sheets.Sheet {
			byName[s.Name] = byID[s.ID]
		}
	}
	return byName
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// relations returns what a part points to, with each Target as the name of a part.
func relations(f *excelize.File, part string) []relation {
	var list struct{ Relationship []relation }
	folder, name := path.Split(part)
	if decoder(partOf(f, folder+"_rels/"+name+".rels")).Decode(&list) != nil {
		return nil
	}
	for i, r := range list.Relationship {
		if !path.IsAbs(r.Target) {
			r.Target = path.Join(folder, r.Target)
		}
		list.Relationship[i].Target = strings.TrimPrefix(r.Target, "/")
	}
	return list.Relationship
}

func partOf(f *excelize.File, name string) []byte {
	part, _ := f.Pkg.Load(name)
	data, _ := part.([]byte)
	return data
}

func decoder(data []byte) *xml.Decoder {
	d := xml.NewDecoder(bytes.NewReader(data))
	d.CharsetReader = charset.NewReaderLabel
	return d
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
