package ocr

import (
	"image"
	"image/draw"
	"slices"
)

const (
	ink   = 128 // the lightest grey of a rule
	shade = 150 // the darkest grey behind the words of a cell
)

// A grid is the rules of a table in a picture. Tesseract takes one for a drawing, and passes over
// its shaded cells and those with a single digit.
type grid struct {
	frame image.Rectangle
	rules []image.Rectangle
}

// gridsIn finds those of at least two cells each way.
func gridsIn(picture *image.Gray) (grids []grid) {
	size := picture.Bounds().Size()
	least := max(40, max(size.X, size.Y)/40)
	across := runs(size.Y, size.X, least, func(y, x int) uint8 { return picture.Pix[y*picture.Stride+x] })
	if len(across) < 3 {
		return nil
	}
	rules := across
	for _, r := range runs(size.X, size.Y, least, func(x, y int) uint8 { return picture.Pix[y*picture.Stride+x] }) {
		rules = append(rules, image.Rect(r.Min.Y, r.Min.X, r.Max.Y, r.Max.X))
	}
	for len(rules) > 0 {
		g := grid{rules[0], rules[:1:1]}
		rules = slices.Clone(rules[1:])
		for i := 0; i < len(g.rules); i++ {
			rules = slices.DeleteFunc(rules, func(r image.Rectangle) bool {
				meets := r.Overlaps(g.rules[i].Inset(-4))
				if meets {
					g.frame, g.rules = g.frame.Union(r), append(g.rules, r)
				}
				return meets
			})
		}
		wide := len(slices.DeleteFunc(slices.Clone(g.rules), func(r image.Rectangle) bool { return 2*r.Dx() < g.frame.Dx() }))
		tall := len(slices.DeleteFunc(slices.Clone(g.rules), func(r image.Rectangle) bool { return 2*r.Dy() < g.frame.Dy() }))
		if wide >= 3 && tall >= 3 {
			grids = append(grids, g)
		}
	}
	return grids
}

// runs returns the thin, dark lines of some length that run along the second coordinate. A line
// that leans is short runs that step from one row to the next.
func runs(rows, length, least int, at func(row, i int) uint8) (lines []image.Rectangle) {
	const most = 2000
	var dark []int
	for row := range rows {
		for start, i := 0, 0; i <= length; i++ {
			if i < length && at(row, i) < ink {
				continue
			}
			if run := image.Rect(start, row, i, row+1); i-start >= least {
				if j := slices.IndexFunc(lines, func(l image.Rectangle) bool { return l.Inset(-2).Overlaps(run) }); j >= 0 {
					lines[j], dark[j] = lines[j].Union(run), dark[j]+run.Dx()
				} else if lines, dark = append(lines, run), append(dark, run.Dx()); len(lines) > most {
					return nil
				}
			}
			start = i + 1
		}
	}
	var thin []image.Rectangle
	for i, l := range lines {
		if dark[i] < l.Dx()*least/5 && l.Dy() < l.Dx()/10+least/5 {
			thin = append(thin, l)
		}
	}
	return thin
}

// lift takes a grid out of a picture, and returns its words alone on white, in the same place.
func (g grid) lift(picture *image.Gray) *image.Gray {
	bounds := picture.Bounds()
	words := image.NewGray(image.Rectangle{Max: bounds.Size()})
	draw.Draw(words, words.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(words, g.frame, picture, g.frame.Min.Add(bounds.Min), draw.Src)
	for i, grey := range words.Pix {
		if grey > shade {
			words.Pix[i] = 0xff
		}
	}
	for _, r := range g.rules {
		draw.Draw(words, r.Inset(-3), image.White, image.Point{}, draw.Src)
	}
	draw.Draw(picture, g.frame.Inset(-3).Add(bounds.Min), image.White, image.Point{}, draw.Src)
	return words
}
