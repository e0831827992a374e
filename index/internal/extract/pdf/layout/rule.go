package layout

import (
	"cmp"
	"slices"
)

const (
	slack    = 2.5  // points by which rules may miss each other
	maxRules = 2000 // in one direction; more are a drawing
)

// straighten returns the horizontal and the vertical rules for text of a turn, with
// their pieces united.
func straighten(rules []Box, turn int) (across, down []Box) {
	for _, r := range rules {
		if r = r.Upright(turn); r.Width() > r.Height() {
			across = append(across, r)
		} else {
			down = append(down, r.Upright(1))
		}
	}
	down = united(down)
	for i, r := range down {
		down[i] = r.Upright(3)
	}
	return united(across), down
}

func united(pieces []Box) (rules []Box) {
	slices.SortFunc(pieces, func(a, b Box) int { return cmp.Compare(a.Y0+a.Y1, b.Y0+b.Y1) })
	level := 0.0
	for i, r := range pieces {
		if _, y := r.centre(); i == 0 || y-level > slack {
			level = y
		}
		pieces[i].Y0, pieces[i].Y1 = level, level
	}
	slices.SortFunc(pieces, func(a, b Box) int { return cmp.Or(cmp.Compare(a.Y0, b.Y0), cmp.Compare(a.X0, b.X0)) })
	for _, r := range pieces {
		if n := len(rules) - 1; n >= 0 && rules[n].Y0 == r.Y0 && r.X0 <= rules[n].X1+slack {
			rules[n] = rules[n].union(r)
		} else {
			rules = append(rules, r)
		}
	}
	if rules = slices.DeleteFunc(rules, func(r Box) bool { return r.Width() < 3*slack }); len(rules) > maxRules {
		return nil
	}
	return rules
}

// ruled reports whether a vertical rule passes between x0 and x1 at the height y.
func ruled(down []Box, x0, x1, y float64) bool {
	return slices.ContainsFunc(down, func(r Box) bool { return r.X0 >= x0 && r.X0 <= x1 && r.Y0 <= y && r.Y1 >= y })
}
