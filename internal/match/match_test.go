package match

import (
	"math"
	"strings"
	"testing"
)

func TestScore(t *testing.T) {
	for _, c := range []struct {
		guess, answers string
		em, f1         float64
	}{
		{"The U.S. Navy!", "us navy", 1, 1},
		{"red red wine", "beer|red wine list", 0, 2.0 / 3},
		{"yes it is", "yes", 0, 0},
		{"no", "no way", 0, 0},
		{"1990–91", "199091", 0, 0}, // only ASCII punctuation goes
		{"铁观音茶。", "铁观音", 0, 6.0 / 7},
		{"", "the", 0, 0},
	} {
		if em, f1 := Score(c.guess, strings.Split(c.answers, "|")); em != c.em || math.Abs(f1-c.f1) > 1e-9 {
			t.Errorf("%q against %q: %v, %v", c.guess, c.answers, em, f1)
		}
	}
}
