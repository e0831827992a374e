package figure

import "testing"

func FuzzATextHoldsItsOwnFigures(f *testing.F) {
	f.Add("thirty (30) days, 38万, -5 °C, v2.10.3, two-thirds, 五分之 and 1,000.5 kg")
	f.Fuzz(func(t *testing.T, s string) {
		figures := In(s)
		for _, own := range figures {
			if !own.Among(figures) {
				t.Errorf("%q lacks its own %+v", s, own)
			}
		}
	})
}

func TestDateIn(t *testing.T) {
	for s, want := range map[string]Date{
		"the 31st day of May, 2001": {2001, 5, 31}, "by Oct 4 2010": {2010, 10, 4}, "2001-05-31": {2001, 5, 31}, "2001年5月31日": {2001, 5, 31},
		"2001年5月": {2001, 5, 0}, "in 1858": {1858, 0, 0}, "1901-1950": {1901, 0, 0}, "03/04/2024": {2024, 0, 0}, "soon": {},
	} {
		if got, _ := DateIn(s); got != want {
			t.Errorf("%s: %v", s, got)
		}
	}
}
