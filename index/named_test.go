package index

import (
	"fmt"
	"slices"
	"testing"
)

func TestNamed(t *testing.T) {
	var corpus string
	for _, title := range []string{"Speed (1994 film)", "New York", "New York Times", "Spider-Man", "Café Müller", "北京大学", "It (novel)"} {
		corpus += record(title, title, title)
	}
	f := newFixture(t, map[string]string{
		"wiki/c.jsonl":  corpus,
		"pump_guide.md": "# Handbook\nopening\n## 9.2 Early exit\nexit\n### Fees\nfees\n### Dates\ndates\n## Last\nlast",
	})
	for i := range maxNamesakes + 1 {
		f.write(fmt.Sprintf("n%d.md", i), "## Introduction\nhello")
	}
	f.add()
	check := func(v *View, text string, want ...string) {
		t.Helper()
		passages, err := v.Named(t.Context(), text)
		must(t, err)
		var got []string
		for _, p := range passages {
			got = append(got, p.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("Named(%q) = %q, want %q", text, got, want)
		}
	}
	all := f.all()
	check(all, "spider man saw Speed, then Spiderman's cafe muller", "Spider-Man", "Speed (1994 film)", "Café Müller")
	check(all, "It has speed, says the Introduction to New Yorkers.")
	check(all, "The New York Times", "New York Times")
	check(all, "The New York Times of New York", "New York Times", "New York")
	check(all, "他毕业于北京大学物理系", "北京大学")
	check(all, "except on early exit", "exit", "fees")
	check(all, "see Dates", "dates")
	check(all, "see pump_guide.md", "opening", "exit")
	check(all, "")
	check(f.View(Scope{In: []string{f.doc("wiki")}}), "the Handbook of New York", "New York")
	check(f.View(Scope{In: []string{f.doc("n1.md")}}), "the Introduction", "hello")
}
