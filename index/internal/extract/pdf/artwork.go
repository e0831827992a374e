package pdf

import (
	"math"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"github.com/gloss/gloss/index/internal/extract/pdf/layout"
)

const (
	thin        = 3.5    // points, the width of the heaviest rule
	maxSegments = 40_000 // that are searched for rules on one page
)

// artwork is what a page draws besides characters.
type artwork struct {
	rules        []layout.Box
	rings, marks []layout.Box // small shapes: those that are round and empty, and the others
	pictures     float64      // their area
	curves       int          // segments of shapes that are no rules
	segments     int
	texts        []references.FPDF_PAGEOBJECT
	unseen       bool // some text is invisible: a scan that has been through OCR
}

// hidesText reports whether a page of some area and number of characters is a
// picture, with at most a stamp or a caption as text.
func (a *artwork) hidesText(chars int, area float64) bool {
	switch share := a.pictures / area; {
	case chars == 0:
		return share > 0.02 || a.curves > 300 // letters may be drawn as shapes
	case a.unseen:
		return false
	default:
		return share > 0.6 && chars < 500 || share > 0.2 && chars < 120
	}
}

// addTo puts a page's text on it, with what its artwork does to that.
func (a *artwork) addTo(p *layout.Page, edges layout.Box, glyphs []layout.Glyph, strikes []layout.Box) {
	glyphs, rules := layout.Tick(glyphs, a.rules, a.rings, a.marks)
	layout.Strike(glyphs, strikes)
	p.Add(edges, glyphs, layout.Strike(glyphs, rules))
}

func (f *file) artwork(page requests.Page) (*artwork, error) {
	count, err := f.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return nil, err
	}
	a := &artwork{}
	for i := range count.Count {
		object, err := f.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})
		if err != nil {
			return nil, err
		}
		f.object(a, object.PageObject, nil)
	}
	return a, nil
}

// A place is the matrices of the forms that an object is in, outermost first.
type place []structs.FPDF_FS_MATRIX

func (p place) point(x, y float32) (float64, float64) {
	for i := len(p) - 1; i >= 0; i-- {
		x, y = p[i].A*x+p[i].C*y+p[i].E, p[i].B*x+p[i].D*y+p[i].F
	}
	return float64(x), -float64(y)
}

// object passes over an object that PDFium cannot describe, since that draws nothing.
func (f *file) object(a *artwork, object references.FPDF_PAGEOBJECT, in place) {
	f.handles++
	kind, err := f.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil {
		return
	}
	bounds, err := f.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object})
	if err != nil {
		return
	}
	x0, y0 := in.point(bounds.Left, bounds.Bottom)
	x1, y1 := in.point(bounds.Right, bounds.Top)
	box := layout.Between(x0, y0, x1, y1)
	switch {
	case kind.Type == enums.FPDF_PAGEOBJ_TEXT:
		if a.texts = append(a.texts, object); len(a.texts) < 500 && !a.unseen {
			mode, err := f.FPDFTextObj_GetTextRenderMode(&requests.FPDFTextObj_GetTextRenderMode{PageObject: object})
			a.unseen = err == nil && mode.TextRenderMode == enums.FPDF_TEXTRENDERMODE_INVISIBLE
		}
		if bounds.Right-bounds.Left < 0.1 && bounds.Top-bounds.Bottom > 1 {
			f.widen(object)
		}
		return
	case kind.Type == enums.FPDF_PAGEOBJ_IMAGE:
		a.pictures += box.Width() * box.Height()
		return
	case kind.Type == enums.FPDF_PAGEOBJ_PATH && min(box.Width(), box.Height()) <= thin:
		a.rules = append(a.rules, box)
		return
	}
	matrix, err := f.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: object})
	if err != nil {
		return
	}
	in = append(in[:len(in):len(in)], matrix.Matrix)
	if kind.Type == enums.FPDF_PAGEOBJ_PATH {
		f.path(a, object, box, in)
	} else if count, err := f.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object}); err == nil {
		for i := range count.Count {
			if inner, err := f.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)}); err == nil {
				f.object(a, inner.PageObject, in)
			}
		}
	}
}

// path takes the sides of a shape as rules, if they all run along the page's edges.
func (f *file) path(a *artwork, object references.FPDF_PAGEOBJECT, box layout.Box, in place) {
	count, err := f.FPDFPath_CountSegments(&requests.FPDFPath_CountSegments{PageObject: object})
	if err != nil {
		return
	}
	mode, err := f.FPDFPath_GetDrawMode(&requests.FPDFPath_GetDrawMode{PageObject: object})
	if err != nil {
		return
	}
	small := layout.IsBoxSized(box)
	if small && mode.FillMode != enums.FPDF_FILLMODE_NONE && f.dark(object) && (count.Count < 8 || !layout.IsSquare(box) || box.Width() < 8) {
		a.marks = append(a.marks, box)
	}
	if !mode.Stroke && count.Count <= 5 { // the shading of a cell
		return
	}
	var rules []layout.Box
	var lastX, lastY float64
	for i := range count.Count {
		f.handles++
		x, y, kind := f.segment(object, i, in)
		straight := kind == enums.FPDF_SEGMENT_LINETO && min(math.Abs(x-lastX), math.Abs(y-lastY)) < 1
		if a.segments++; a.segments > maxSegments || !straight && kind != enums.FPDF_SEGMENT_MOVETO {
			if a.curves += count.Count; small && mode.Stroke && kind == enums.FPDF_SEGMENT_BEZIERTO && count.Count >= 12 && layout.IsSquare(box) {
				a.rings = append(a.rings, box)
			} else if small && mode.Stroke {
				a.marks = append(a.marks, box)
			}
			return
		}
		if straight {
			rules = append(rules, layout.Between(lastX, lastY, x, y))
		}
		lastX, lastY = x, y
	}
	a.rules = append(a.rules, rules...)
}

func (f *file) dark(object references.FPDF_PAGEOBJECT) bool {
	fill, err := f.FPDFPageObj_GetFillColor(&requests.FPDFPageObj_GetFillColor{PageObject: object})
	return err == nil && max(fill.FillColor.R, fill.FillColor.G, fill.FillColor.B) < 100
}

func (f *file) segment(path references.FPDF_PAGEOBJECT, i int, in place) (x, y float64, _ enums.FPDF_SEGMENT) {
	segment, err := f.FPDFPath_GetPathSegment(&requests.FPDFPath_GetPathSegment{PageObject: path, Index: i})
	if err != nil {
		return 0, 0, enums.FPDF_SEGMENT_UNKNOWN
	}
	kind, err := f.FPDFPathSegment_GetType(&requests.FPDFPathSegment_GetType{PathSegment: segment.PathSegment})
	if err != nil {
		return 0, 0, enums.FPDF_SEGMENT_UNKNOWN
	}
	point, err := f.FPDFPathSegment_GetPoint(&requests.FPDFPathSegment_GetPoint{PathSegment: segment.PathSegment})
	if err != nil {
		return 0, 0, enums.FPDF_SEGMENT_UNKNOWN
	}
	x, y = in.point(point.X, point.Y)
	return x, y, kind.Type
}
