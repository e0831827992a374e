package text

import (
	"slices"
	"strings"
	"testing"
)

func TestSentences(t *testing.T) {
	// Each case is its sentences, and the gap that joins them.
	for _, c := range []struct {
		gap  string
		want []string
	}{
		{" ", []string{"It stops.", "Does it?", "Yes!"}},
		{" ", []string{"See 28 U.S.C. § 586(b) and section 2.6.1 first.", "Then file it."}},
		{" ", []string{"Dr. J. A. Smith met Mrs. Lee, e.g. in St. Louis.", "She left."}},
		{" ", []string{"He joined the U.S. Army.", "He left the U.S.", "The war ended."}},
		{" ", []string{"See Fig. 3 and No. 5.", "It costs 2.50.", "12 were sold."}},
		{" ", []string{`He said "Stop."`, `"Why?" she asked.`}},
		{" ", []string{"Keep it at 40 °C.", "Higher is unsafe."}},
		{" ", []string{"It binds the receptor.", "p53 does not."}},
		{"", []string{"证据质量很高。", "真的吗？", "他说：“是的！”", "版本2.6.1已发布。"}},
		{"\n", []string{"# One. Two", "A line that is\nwrapped at version\n2.6 of it", "- an item", "- another"}},
		{"\r\n", []string{"Steps:", "1. Close the valve.", "2. Drain it", "3. Wait"}},
		{"\n|---|---|\n", []string{"| a. B | c |", "| 1 | 2 |"}},
		{"\n \n", []string{"No stop", "Next"}},
		{"\n```sh\n", []string{"Run", "make"}},
	} {
		s := " \n" + strings.Join(c.want, c.gap) + "\n"
		var got []string
		for _, sp := range Sentences(s) {
			got = append(got, s[sp.Start:sp.End])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("Sentences(%q)\n got %q\nwant %q", s, got, c.want)
		}
	}
}

func FuzzSentences(f *testing.F) {
	f.Add("1. a. B。 c\n\n| x |\n- \xff. Z")
	f.Fuzz(func(t *testing.T, s string) {
		end := 0
		for _, sp := range Sentences(s) {
			got := s[sp.Start:sp.End]
			if sp.Start < end || got == "" || got != strings.TrimSpace(got) {
				t.Fatalf("span %v of %q is out of order, empty or untrimmed", sp, s)
			}
			end = sp.End
		}
	})
}

func TestFold(t *testing.T) {
	for in, want := range map[string]string{
		"Café": "cafe", "Cafe\u0301": "cafe", "ＥＲＲ－０４１７": "err-0417", "Łódź": "lodz", "ﬁn": "fin",
		"Йод": "йод", "ｶﾞ": "ガ", "한국어": "한국어", "น้ำ": "น้ํา", "İz": "iz",
	} {
		if got := Fold(in); got != want {
			t.Errorf("Fold(%q) = %q, want %q", in, got, want)
		}
	}
}
