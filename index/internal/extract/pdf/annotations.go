package pdf

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/gloss/gloss/index/internal/extract/pdf/layout"
)

// strikes returns the lines with which a reviewer has struck text out. Such an annotation need not draw itself.
func (f *file) strikes(page requests.Page) (lines []layout.Box) {
	all, err := f.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	for i := 0; err == nil && i < all.Count; i++ {
		opened, err := f.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			continue
		}
		kind, err := f.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: opened.Annotation})
		for j := uint64(0); err == nil && kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_STRIKEOUT && j < maxSegments; j++ {
			corners, err := f.FPDFAnnot_GetAttachmentPoints(&requests.FPDFAnnot_GetAttachmentPoints{Annotation: opened.Annotation, Index: j})
			if err != nil {
				break
			}
			q := corners.QuadPoints
			y := -float64(q.Y1+q.Y2+q.Y3+q.Y4) / 4
			lines = append(lines, layout.Between(float64(min(q.X1, q.X2, q.X3, q.X4)), y, float64(max(q.X1, q.X2, q.X3, q.X4)), y))
		}
		f.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: opened.Annotation})
	}
	return lines
}
