package pdf

import (
	"math"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/pdf/pdftest"
)

func TestARepeatedQuoteIsMarkedWhereItWasCited(t *testing.T) {
	const quote = "The bolts take 25 Nm, and are checked each year."
	data := pdftest.Of(blank().Text(72, 100, "The front cover.").Text(72, 112, quote).
		Text(72, 400, "The rear cover. The bolts take 25 Nm,").Text(72, 412, "and are checked each year."))
	first := Draw(t.Context(), data, []content.Highlight{{Page: 1, Before: "The front cover.", Quote: quote}}, "").Pictures[0].Boxes
	second := Draw(t.Context(), data, []content.Highlight{{Page: 1, Before: "The rear cover.", Quote: quote}}, "").Pictures[0].Boxes
	if len(first) != 1 || len(second) != 2 || math.Abs(second[1][3]/first[0][3]-412.0/112) > 0.1 || second[0][0] <= second[1][0] {
		t.Errorf("first %v, second %v", first, second)
	}
}
