package verify

import (
	"testing"

	"github.com/gloss/gloss/engine/internal/envtest"
)

func TestMissing(t *testing.T) {
	for _, c := range []struct{ source, claim, missing string }{
		{"Tighten to 25 Nm.", "The torque is 25 Nm.", ""},
		{"Signed on 04.06.2019.", "It was signed on 4 June 2019.", ""},
		{"Tighten to 25 Nm.", "The torque is 25 newton metres.", ""},
		{"Tighten to 25 Nm.", "The torque is 52 Nm.", "52 nm"},
		{"Tighten to 25 Nm.", "The torque is 25 lb-ft.", "25 lb-ft"},
		{"Tighten 25 bolts to 25Nm.", "The torque is 25 lb-ft.", "25 lb-ft"},
		{"Tighten to 25 Nm (18 lb-ft).", "The torque is 18 Nm.", "18 nm"},
		{"| M8 | 25 |", "An M8 bolt takes 25 Nm.", ""},
		{"| M8 | 25 |", "An M6 bolt takes 25 Nm.", "m6"},
		{"Give thirty (30) days' notice.", "Notice is 30 days.", ""},
		{"Give thirty (30) days' notice.", "Notice is 30 months.", "30 months"},
		{"Give a 30-day notice.", "Notice is thirty days.", ""},
		{"Give 30 days' notice.", "Notice is thirteen days.", "thirteen days"},
		{"It lasts two years.", "It lasts one year.", "one year"},
		{"It is among the largest.", "It is one of the largest.", ""},
		{"two hundred and forty-five seats", "245 seats", ""},
		{"between two and three weeks", "between 2 and 3 weeks", ""},
		{"The rent is 9,000 euros.", "The rent is €9000.", ""},
		{"The rent is 9,000 euros.", "The rent is $9,000.", "9,000"},
		{"It cost $1.5 million.", "It cost 1,500,000 dollars.", ""},
		{"It cost $1.5 million.", "It cost $1.5 billion.", "1.5 billion"},
		{"Es kostet 15,50 €.", "It costs 15.5 euros.", ""},
		{"预算为38万元。", "预算是380,000元。", ""},
		{"预算为38万元。", "预算是三十八万元。", ""},
		{"预算为38万元。", "预算是83万元。", "83万元"},
		{"共三千零二十人。", "共3020人。", ""},
		{"保修期为两年。", "保修期为三年。", "三年"},
		{"建于二〇一九年。", "建于2019年。", ""},
		{"扭矩为２５牛米。", "扭矩是25 Nm。", ""},
		{"他们出发了。", "他们一起出发了。", ""},
		{"Born on 4 May 1921.", "生于1921年5月4日。", ""},
		{"Store at -20 °C.", "Store at 20 °C.", "20 °c"},
		{"He ruled 1910–1936.", "He ruled from 1910 to 1936.", ""},
		{"Take 0.5 mg.", "Take 5 mg.", "5 mg"},
		{"Take 5 mg.", "Take 5 g.", "5 g"},
		{"ERR-0417 means a dry run.", "ERR-0471 means a dry run.", "err-0471"},
		{"Fixed in v2.10.3.", "It was fixed in 2.10.3.", ""},
		{"Fixed in v2.10.3.", "It was fixed in v2.10.4.", "v2.10.4"},
		{"See Rule 12(b)(6).", "See Rule 12(b)(1).", "12(b)(1)"},
		{"共有一千五百棵。", "共有两千棵。", "两千"},
		{"有三位老师。", "有五位老师。", "五"},
		{"请小心。", "千万要十分小心。", ""},
		{"It is a third full.", "It is half full.", "half"},
		{"Two-thirds agreed.", "三分之二的人同意。", ""},
		{"Others may not use it.", "A third party may not use it.", ""},
		{"It opened in May.", "It opened in the first half of the year.", ""},
		{"| Town | People (millions) |\n| Leeds | 0.8 |", "Leeds has 0.8 million people.", ""},
		{"| Town | People (millions) |\n| Leeds | 0.8 |", "Leeds has 800,000 people.", ""},
		{"| Town | People (millions) |\n| Leeds | 0.8 |", "Leeds has 0.8 billion people.", "0.8 billion"},
		{"| Town | People |\n| Leeds | 0.8 |", "Leeds has 0.8 million people.", "0.8 million"},
		{"| Item | Cost ($) |\n| Van | 20000 |", "The van cost $20,000.", ""},
		{"| Item | Cost ($) |\n| Van | 20000 |", "The van cost €20,000.", "20,000"},
		{"In thousands:\n\n| Item | 2019 |\n| Rent | 450 |", "Rent in 2019 was $450 thousand.", ""},
		{"| Item | 2019 |\n| Result | (95) |", "The result in 2019 was -95, a loss of 95.", ""},
		{"| Item | 2019 |\n| Result | 95 |", "The result in 2019 was -95.", "-95"},
		{"| 项目 | 金额（万元） |\n| 房租 | 38 |", "房租是38万元。", ""},
	} {
		if got := Missing(Claim{Text: c.claim, Rests: envtest.Passage(c.source).Sentences()}); got != c.missing {
			t.Errorf("%q against %q: missing %q, want %q", c.claim, c.source, got, c.missing)
		}
	}
}

func TestWhatTheQuestionGaveMustStillBeInTheSources(t *testing.T) {
	rests := envtest.Passage("The P-40 dates from 1993. It takes 25 Nm.").Sentences()[1:]
	for _, c := range []struct{ question, claim, missing string }{
		{"What does the 1993 pump take?", "The 1993 pump takes 25 Nm.", ""},
		{"What does it take?", "It takes 1993 Nm.", "1993 nm"},
		{"Does it take 52 Nm?", "It takes 52 Nm.", "52 nm"},
	} {
		if got := Missing(Claim{Question: c.question, Text: c.claim, Rests: rests}); got != c.missing {
			t.Errorf("%q: missing %q, want %q", c.claim, got, c.missing)
		}
	}
}

func TestANameThatIsHalfInventedIsMissing(t *testing.T) {
	p := envtest.Passage("Ruth founded it with Otto Dray.")
	p.Title = "Ansel Mills"
	for answer, want := range map[string]string{"Ruth Ansel": "", "The Ansel Mills": "", "Clara Dray": "Clara Dray", "Vereinigte Staaten": ""} {
		if got := Missing(Claim{Answer: answer, Rests: p.Sentences()}); got != want {
			t.Errorf("%s: got %q, want %q", answer, got, want)
		}
	}
}
