package office

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

func lvl(depth int, format, pattern, more string) string {
	return fmt.Sprintf(`<w:lvl w:ilvl="%d"><w:start w:val="1"/><w:numFmt w:val=%q/><w:lvlText w:val=%q/>%s</w:lvl>`, depth, format, pattern, more)
}

func numPr(list, depth int) string {
	return fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, depth, list)
}

func definition(id int, levels ...string) string {
	return fmt.Sprintf(`<w:abstractNum w:abstractNumId="%d">%s</w:abstractNum>`, id, strings.Join(levels, "")) + num(id, id, "")
}

func num(id, definition int, overrides string) string {
	return fmt.Sprintf(`<w:num w:numId="%d"><w:abstractNumId w:val="%d"/>%s</w:num>`, id, definition, overrides)
}

var numbering = definition(1, lvl(0, "decimal", "%1.", ""), lvl(1, "decimal", "%1.%2", `<w:pStyle w:val="Sub"/>`), lvl(2, "lowerLetter", "(%3)", ""), lvl(3, "lowerRoman", "(%4)", "")) +
	num(2, 1, "") + num(3, 1, `<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>`) +
	definition(4, lvl(0, "chineseCountingThousand", "第%1章", ""), lvl(1, "chineseCounting", "第%2条", `<w:lvlRestart w:val="0"/>`)) +
	definition(5, lvl(0, "upperRoman", "Article %1", ""), lvl(1, "decimalZero", "%1.%2", "<w:isLgl/>")) +
	definition(6, lvl(0, "bullet", "o", "")) + definition(7, `<w:numStyleLink w:val="Clause"/>`) +
	num(8, 1, `<w:lvlOverride w:ilvl="0">`+lvl(0, "upperLetter", "%1)", "")+"</w:lvlOverride>")

const numberedStyles = `<w:style w:styleId="Clause"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
	<w:style w:styleId="Sub"><w:basedOn w:val="Clause"/></w:style>
	<w:style w:styleId="Heading1"><w:basedOn w:val="Clause"/></w:style>`

func TestAutomaticNumbers(t *testing.T) {
	// Each paragraph is given as two digits: its list and its depth.
	for name, c := range map[string][2]string{
		"levels restart":                 {"10 11 12 13 13 12 11 12 10 11", "1. 1.1 (a) (i) (ii) (b) 1.2 (a) 2. 2.1"},
		"a level is skipped":             {"11 10", "1.1 2."},
		"lists of one definition run on": {"10 60 20 70", "1. - 2. 3."},
		"a restart holds once":           {"10 30 30 31", "1. 7. 8. 8.1"},
		"articles run through chapters":  {"40 41 41 40 41", "第一章 第一条 第二条 第二章 第三条"},
		"legal form":                     {"50 50 51", "Article I Article II 2.01"},
		"a level is replaced":            {"80 80", "A) B)"},
		"no list":                        {"00 90 10", "1."},
	} {
		var body string
		for p := range strings.FieldsSeq(c[0]) {
			body += with(numPr(int(p[0]-'0'), int(p[1]-'0')), "#")
		}
		if got := content.OneLine(strings.ReplaceAll(docx(t, body, parts{"numbering": numbering, "styles": numberedStyles}).Text, "#", "")); got != c[1] {
			t.Errorf("%s: got %q, want %q", name, got, c[1])
		}
	}
}

func TestClausesAreNumberedByTheirStyles(t *testing.T) {
	deleted := `<w:p><w:pPr><w:pStyle w:val="Sub"/><w:rPr><w:del/></w:rPr></w:pPr><w:del><w:r><w:delText>Old.</w:delText></w:r></w:del></w:p>`
	d := docx(t, styled("Heading1", "Rent")+styled("Sub", "It is due.")+deleted+styled("Sub", "Pay in 45 days.")+
		with(`<w:pStyle w:val="Sub"/><w:numPr><w:numId w:val="0"/></w:numPr>`, "Unnumbered."), parts{"numbering": numbering, "styles": numberedStyles})
	wantLines(t, d, "1. Rent", "  1.1 It is due.", "  1.2 Pay in 45 days.", "Unnumbered.")
	contenttest.At(t, contenttest.Typed(d), "45 days", "clause 1.2", "1. Rent")
}

func TestNumerals(t *testing.T) {
	for format, want := range map[string]map[int]string{
		"lowerLetter":            {26: "z", 28: "bb", 0: "0"},
		"upperAlphabet":          {26: "Z", 28: "AB"},
		"upperRoman":             {4: "IV", 1994: "MCMXCIV", 1 << 30: "1073741824"},
		"chineseCounting":        {10: "十", 12: "十二", 20: "二十", 101: "一百零一", 110: "一百一十", 1002: "一千零二"},
		"chineseLegalSimplified": {23: "贰拾叁"},
		"decimalEnclosedCircle":  {2: "②", 21: "21"},
		"ordinal":                {2: "2nd", 12: "12th", 23: "23rd"},
		"unknown":                {3: "3"},
	} {
		for n, want := range want {
			if got := numeral(format, n); got != want {
				t.Errorf("%d as %s is %q, want %q", n, format, got, want)
			}
		}
	}
}

func TestAClauseEndsAtTheNextWholeNumberButNotAtAStep(t *testing.T) {
	d := docx(t, with(numPr(1, 0), "Rent")+with(numPr(1, 1), "Pay so:")+para("1. Sign.")+para("2. Send.")+with(numPr(1, 0), "Repairs are shared."), parts{"numbering": numbering})
	d = contenttest.Typed(d)
	contenttest.At(t, d, "Send", "clause 1.1(2)")
	contenttest.At(t, d, "Repairs", "clause 2")
}
