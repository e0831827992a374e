package sheet

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

func TestDelimitedTextAsPeopleSaveIt(t *testing.T) {
	const clean = "Part,Dry,Oiled,Note\nM8,25,25,café\nM10,49,40,spare\n"
	const want = "| Part | Dry | Oiled | Note |\n| M8 | 25 | 25 | café |\n| M10 | 49 | 40 | spare |\n\n"
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(with(",", "\t", "\n", "\r\n"))
	for name, text := range map[string]string{
		"commas": clean, "semicolons": with(",", ";"), "tabs": with(",", "\t"), "pipes": with(",", "|"),
		"sep line": "sep=~\r\n" + with(",", "~"), "quoted sep line": "\ufeff\"sep=;\"\n" + with(",", ";"),
		"CRLF": with("\n", "\r\n"), "CR": with("\n", "\r"), "no last line end": strings.TrimSpace(clean),
		"byte order mark": "\ufeff" + clean, "UTF-16": utf16,
		"spaces": with(",", " , "), "trailing delimiters": with("\n", ",,\n"), "empty rows at the end": clean + ",,,\n\n",
		"all quoted": `"` + strings.TrimSuffix(with(",", `","`, "\n", "\"\n\""), `"`),
	} {
		for _, read := range []content.Reader{ReadCSV, ReadTSV} {
			d := contenttest.One(t, read, name, []byte(text))
			if d.Text != want {
				t.Errorf("%s: got %q", name, d.Text)
			}
			contenttest.At(t, d, "M10", "row 3")
		}
	}
}

func TestCellsStayWhole(t *testing.T) {
	for name, c := range map[string]struct{ text, row, place string }{
		"decimal commas":      {"M8;1,5;2,5\nM10;3,5;4,5\n", "| M10 | 3,5 | 4,5 |", "row 2"},
		"commas in sentences": {"Part;Note\nM8;dry, clean, cold\nM10;wet, warm\n", "| M10 | wet, warm |", "row 3"},
		"semicolons in a CSV": {"Part,Tags\nM8,a;b;c\nM10,d;e\n", "| M10 | d;e |", "row 3"},
		"one column":          {"Part\nM8\nM10 or M12\n", "| M10 or M12 |", "row 3"},
		"quoted delimiter":    {"Part,Note\nM8,\"a, \"\"b\"\"\"\n", `| M8 | a, "b" |`, "row 2"},
		"quoted line break":   {"Part,Note\nM8,\"one\r\ntwo\"\nM10,x\n", "| M8 | one two |\n| M10 | x |", "row 2"},
		"after a line break":  {"Part,Note\nM8,\"one\ntwo\"\nM10,x\n", "| M10 | x |", "row 3"},
		"empty rows":          {"\nPart,Dry\nM8,25\n\n,\nM10,49\n", "| M10 | 49 |", "row 6"},
		"ragged rows":         {"Part,Dry,Oiled\nM8\nM10,49,40,extra\n", "| M8 |\n| M10 | 49 | 40 | extra |", "row 2"},
		"inch marks":          {"Part,Size\npipe,3\" bore\nhose,5\"\n", "| pipe | 3\" bore |\n| hose | 5\" |", "row 2"},
		"undoubled quotes":    {"Part,Note\nM8,\"the \"old\" kind, dry\"\n", `| M8 | the "old" kind, dry |`, "row 2"},
		"leading zeros":       {"Part,Code\nM8,=\"007\"\n", "| M8 | 007 |", "row 2"},
	} {
		t.Run(name, func(t *testing.T) {
			contenttest.At(t, contenttest.One(t, ReadCSV, name, []byte(c.text)), c.row, c.place)
		})
	}
}

func TestAnUnclosedQuoteIsNamedAndLosesNoRow(t *testing.T) {
	for _, text := range []string{"Part,Note,Size\nM8,\"dry\nM10,wet,1\nM12,last,2\n", "Part,Note\nM8,\"dry\nM10,wet\nM12,last\"\n"} {
		r := contenttest.Read(t, ReadCSV, contenttest.Source("a.csv", []byte(text)))
		if len(r.Problems) != 1 || !strings.HasPrefix(r.Problems[0].Cause, "row 2 opens a quote") || !strings.Contains(r.Documents[0].Text, "last") {
			t.Errorf("%q gave %+v", text, r)
		}
	}
}

func TestEncodings(t *testing.T) {
	for encoding, c := range map[string]struct{ data, want string }{
		"windows-1252": {"caf\xe9", "café"},
		"gb18030":      {"\xbf\xa7\xb7\xc8", "咖啡"},
		"shift_jis":    {"\x83\x7c\x83\x93\x83\x76", "ポンプ"}, // its second byte is a pipe
	} {
		src := contenttest.Source("a.csv", []byte("Name|N\n"+c.data+"|1\n"))
		contenttest.Refused(t, ReadCSV, src.Name, src.Data, content.BadEncoding)
		src.Encoding = encoding
		r := contenttest.Read(t, ReadCSV, src)
		if r.Encoding != encoding || len(r.Documents) != 1 {
			t.Fatalf("%s gave %+v", encoding, r)
		}
		contenttest.At(t, r.Documents[0], "| "+c.want+" | 1 |", "row 2")
	}
	contenttest.Refused(t, ReadCSV, "a.csv", contenttest.Zip(t, map[string]string{"a": "b"}), content.Binary)
}

func TestALongTableUnderATitle(t *testing.T) {
	var text strings.Builder
	text.WriteString("Torques, second edition\n\nPart;Dry;Oiled\n")
	for i := range 2 * stepRows {
		fmt.Fprintf(&text, "P%d;25;25\n", i)
	}
	src, steps := contenttest.Source("a.csv", []byte(text.String())), 0
	src.Step = func(int, int) { steps++ }
	d := ReadCSV(t.Context(), src).Documents[0]
	for _, s := range d.Sections[1:] {
		if !strings.HasPrefix(d.Text[s.Start:s.End], "| Part | Dry | Oiled |\n| P") {
			t.Fatalf("a passage is %q", d.Text[s.Start:s.End])
		}
	}
	contenttest.At(t, d, "| P9000 |", "row 9004", "Torques, second edition")
	if steps < 2 {
		t.Errorf("%d steps were reported", steps)
	}
}

func TestEmptyRowsPartTablesOnlyAboveAHeader(t *testing.T) {
	const first = "Part,Dry,Oiled\nM8,25,20\nM10,49,40\n\n"
	for name, c := range map[string]struct{ below, header string }{
		"more rows":           {"M12,85,70\nLAST,1,2\n", "| Part | Dry | Oiled |"},
		"a row of no values":  {"M12,n/a,tbd\nLAST,1,2\n", "| Part | Dry | Oiled |"},
		"a group":             {"Large\nM12,85,70\nLAST,1,2\n", "| Part | Dry | Oiled |"},
		"other names":         {"Oil,Litres,Price\nLAST,1,2\n", "| Oil | Litres | Price |"},
		"a title and a table": {"Oils\nOil,Litres\nLAST,1\n", "| Oil | Litres |"},
		"a wider table":       {"Site,Town,Road,Gate\nLAST,b,c,d\n", "| Site | Town | Road | Gate |"},
	} {
		d := contenttest.One(t, ReadCSV, name, []byte(first+c.below))
		s := d.Sections[len(d.Sections)-1]
		if text := d.Text[s.Start:s.End]; !strings.HasPrefix(text, c.header) || !strings.Contains(text, "LAST") {
			t.Errorf("%s: the last passage is %q", name, text)
		}
	}
}

func TestAHeaderIsNotRepeatedPastTheLimit(t *testing.T) {
	text := "a," + strings.Repeat("x", 1<<20) + strings.Repeat("\n1,2", 20_000)
	contenttest.Refused(t, ReadCSV, "a.csv", []byte(text), content.TooLarge)
}

func FuzzCSV(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "sep=;\na;\"b\nc\"\n", "T\n\na\tb\n\"x\"y\t=\"1\"\n\nc\td\te\n1\t2\t3", "a|\"b\n\n\" \",\"\"", ",a,,b\nx,c,d,e\n,1,2,3\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := contenttest.Read(t, ReadCSV, contenttest.Source("a.csv", []byte(text+"\nLAST")))
		if len(r.Documents) > 0 && utf8.ValidString(text) && !strings.Contains(r.Documents[0].Text, "LAST") {
			t.Errorf("the last row is lost: %q", r.Documents[0].Text)
		}
	})
}

func TestAMarkForInchesOpensNoQuote(t *testing.T) {
	contenttest.At(t, contenttest.One(t, ReadTSV, "a.tsv", []byte("Part\tSize\nPipe\t3\" long\nHose\t\"2 wide\nCap\t1\n")), "| Cap | 1 |", "row 4")
}
