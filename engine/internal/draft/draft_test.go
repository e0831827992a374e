package draft

import (
	"strings"
	"testing"
)

func TestTheLastSentenceOfADraft(t *testing.T) {
	for draft, want := range map[string]string{
		"The firm is based in Ludlow. It charges £85.":                   "The firm charges £85. | Ludlow charges £85.",
		"Ada Finch runs the shop. She opens it at nine. Her van is red.": "Ada Finch's van is red.",
		"# Halden P-40\n\nIn April, it is serviced.":                     "In April, Halden P-40 is serviced.",
		"The gate is green. It is unwise to climb.":                      "It is unwise to climb.",
		"It hums.": "It hums.",
		"Tern Seeds supply all seed. It is small.":                  "Tern Seeds is small.",
		"The drip lines are fed by gravity and have no pump.":       "The drip lines are fed by gravity. + The drip lines have no pump.",
		"The rent is £9,000, and the lease runs for five years.":    "The rent is £9,000. + the lease runs for five years.",
		"The pump delivers 40 litres; it needs a new seal.":         "The pump delivers 40 litres. + The pump needs a new seal.",
		"The firm delivers compost and seeds to the yard.":          "The firm delivers compost and seeds to the yard.",
		"Salt and pepper are sold here.":                            "Salt and pepper are sold here.",
		"The fee is waived if the hall is clean and is left early.": "The fee is waived if the hall is clean and is left early.",
		"| Bolt | Nm |\n|---|---|\n| M8 | 25 |":                     "| M8 | 25 |",
		"茶苗来自安溪。它们只能用雨水浇灌。":                                         "茶苗只能用雨水浇灌。",
		"仓库位于东区，并且每天开放。":                                            "仓库位于东区。 + 仓库每天开放。",
		"仓库位于东区。其他房间不开放。":                                           "其他房间不开放。",
	} {
		sentences := Read("", draft)
		var claims []string
		for _, c := range sentences[len(sentences)-1].Claims {
			claims = append(claims, strings.Join(c, " | "))
		}
		if got := strings.Join(claims, " + "); got != want {
			t.Errorf("%q\ngot  %s\nwant %s", draft, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("In May, A is b and has c; it ran, but they won. 它是甲，并且有乙；其丙。")
	f.Fuzz(func(t *testing.T, draft string) {
		for _, s := range Read("Title", draft) {
			if len(s.Claims) == 0 || len(s.Claims[0]) == 0 {
				t.Errorf("%q has no claim", s.Text)
			}
		}
	})
}
