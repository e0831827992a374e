package office

import (
	"strconv"
	"strings"
	"time"
)

// areaOf returns the square inches of a DrawingML extent.
func areaOf(extent *node) float64 {
	const perInch = 914400
	return float64(extent.number("cx", 0)) / perInch * float64(extent.number("cy", 0)) / perInch
}

// styledArea returns the square inches of a style such as "width:450pt;height:600pt".
func styledArea(style string) float64 {
	size := map[string]float64{}
	for rule := range strings.SplitSeq(style, ";") {
		name, value, _ := strings.Cut(rule, ":")
		size[strings.TrimSpace(name)] = inches(value)
	}
	return size["width"] * size["height"]
}

// inches converts a length such as "17cm". It is 0 if that is not understood.
func inches(length string) float64 {
	for unit, perInch := range map[string]float64{"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "px": 96} {
		if number, ok := strings.CutSuffix(strings.TrimSpace(length), unit); ok {
			n, _ := strconv.ParseFloat(number, 64)
			return n / perInch
		}
	}
	return 0
}

// chartValue writes a chart's saved value: 4.4000000000000004 as 4.4, and a share or a day as its format shows it.
func chartValue(value, format string) string {
	n, err := strconv.ParseFloat(value, 64)
	switch {
	case err != nil || format == "":
		return value
	case strings.HasSuffix(format, "%"):
		return strconv.FormatFloat(n*100, 'g', 13, 64) + "%"
	case strings.Contains(format, "yy") && n > 0 && n < 1e6:
		return time.Date(1899, 12, 30+int(n), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	}
	return strconv.FormatFloat(n, 'g', 15, 64)
}
