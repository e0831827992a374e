package papers

import "testing"

func TestMarksAreToldFromHyphens(t *testing.T) {
	for note, want := range map[string]bool{
		"*Jean-Luc ruled 1990-1995*":                    true,
		"He was -perhaps Anglo-Irish-.":                 true,
		"-1990 or 1991-":                                true,
		"- *Cold*: -5 C, in pre- and post-war -- years": true,
		"-about -5 C-":                                  true,
		"茶苗*来自安溪*，-可能是铁观音-。":                            true,
		"**Bold** and 2*3":                              true,
		"Jean-Luc ruled 1990-1995 - at -5 C":            false,
		"*key* and *open":                               false,
		"*key* and -open":                               false,
		"-one -two-":                                    false,
		"* a bullet":                                    false,
	} {
		if wellMarked(note) != want {
			t.Errorf("%q: want %v", note, want)
		}
	}
}

func TestBase(t *testing.T) {
	for _, c := range []struct {
		answer, note string
		want         float64
	}{{"The Wend", "plain", 1}, {"Wend", "", 0}, {"", "*marked*", 0}, {"Severn", "*marked*", 0.1}, {"Severn", "plain", 0}} {
		if got := BaseReward(c.answer, c.note, []string{"Avon", "wend"}); got != c.want {
			t.Errorf("%+v: %v", c, got)
		}
	}
}

func TestRetrievedTextHoldsNoNoteOrAnswer(t *testing.T) {
	note, answer := ParseTrajectory("<summary>old</summary><summary> new </summary><information><summary>x</summary><answer>y</answer></information><answer>open")
	if note != "new" || answer != "" {
		t.Errorf("note %q, answer %q", note, answer)
	}
}
