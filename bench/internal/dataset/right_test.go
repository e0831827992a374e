package dataset

import "testing"

func TestRight(t *testing.T) {
	label := func(answers ...string) Question { return Question{Answers: answers} }
	clause := Question{Type: "clause-present", Answers: []string{"Yes"}, Evidence: []string{"The Hirer shall not sublet the Hall to any other person or body."}}
	for i, c := range []struct {
		rule Rule
		q    Question
		r    Reply
		want bool
	}{
		{ByF1, label("1200"), Reply{Short: "1,200.0 crates"}, true},
		{ByF1, label("30 days"), Reply{Short: "60 days"}, false},
		{ByF1, label("Kiln Road"), Reply{Short: "Mill Lane", Quotes: []string{"Kiln Road"}}, false},
		{ByLabel, label("30 days"), Reply{Short: "at least thirty (30) days before"}, true},
		{ByLabel, label("30 days"), Reply{Short: "30 months"}, false},
		{ByLabel, label("650788.00"), Reply{Short: "$650,788 thousand"}, true},
		{ByLabel, label("2010-10-31"), Reply{Short: "the 31st of October 2010"}, true},
		{ByLabel, label("October 31, 2010"), Reply{Short: "May 31, 2010"}, false},
		{ByLabel, label("Ohio"), Reply{Short: "the laws of the State of Ohio"}, true},
		{ByLabel, clause, Reply{Short: "yes", Quotes: []string{"4. The Hirer shall not sublet the Hall to any other"}}, true},
		{ByLabel, clause, Reply{Short: "yes", Quotes: []string{"The Hirer shall leave the Hall clean."}}, false},
		{ByLabel, clause, Reply{Short: "no", Quotes: clause.Evidence}, false},
		{ByLabel, Question{Type: "clause-absent"}, Reply{Absent: true}, true},
		{ByF1, Question{}, Reply{Absent: true}, false},
		{ByWords, label("Hold the red button down"), Reply{Short: "yes", Quotes: []string{"Hold the button."}}, true},
		{ByWords, label("Hold the red button down"), Reply{Short: "the button"}, false},
		{ByCharacters, label("福建安溪。"), Reply{Short: "安溪", Text: "来自福建安溪"}, true},
		{ByCharacters, label("福建安溪。"), Reply{Short: "安溪"}, false},
	} {
		if got := c.rule.Right(c.q, c.r); got != c.want {
			t.Errorf("%d: %+v", i, c)
		}
	}
	if RuleFor("data/emanual/questions.jsonl") != ByWords || RuleFor("mine/questions.jsonl") != ByF1 {
		t.Error("the folder does not decide the rule")
	}
}
