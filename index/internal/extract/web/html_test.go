package web

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

func page(t *testing.T, source string) content.Document {
	t.Helper()
	return contenttest.One(t, ReadHTML, "a.html", []byte(source))
}

// checkTexts compares the text of each page with what is wanted.
func checkTexts(t *testing.T, pages [][2]string) {
	t.Helper()
	for _, p := range pages {
		if got := strings.TrimSpace(page(t, p[0]).Text); got != p[1] {
			t.Errorf("%.200s\n got %.200q\nwant %q", p[0], got, p[1])
		}
	}
}

func TestHeadingsAndMetadata(t *testing.T) {
	d := page(t, `<title>Pump &amp; seal</title><meta name=author content="Stores"><meta property="article:published_time" content="2024-03-01T10:00:00Z">
		<H1>Pump &amp; seal</H1><p>Intro<h2>Care</h2><div role=heading aria-level=3>Oil</div>Fill it.<h2>Terms</h2><p>4.2 Pay in 30 days.`)
	contenttest.At(t, d, "Fill it", "under “Oil”", "Care", "Oil")
	contenttest.At(t, contenttest.Typed(d), "Pay in", "clause 4.2", "Terms")
	if d.Title != "Pump & seal" || !slices.Equal(d.Fields["author"], []string{"Stores"}) || d.Date.Format(time.DateOnly) != "2024-03-01" {
		t.Errorf("got %q, %v, %v", d.Title, d.Fields, d.Date)
	}
}

func TestTextReadsAsInABrowser(t *testing.T) {
	checkTexts(t, [][2]string{
		{"<p>one\n  t<b>w</b>o&nbsp;caf&eacute; hy&shy;phen<p>next", "one two café hyphen\n\nnext"},
		{"a<br>b<br/><br />c<div>d</div>", "a\nb\n\nc\n\nd"},
		{"<pre>if a &lt; b {\n    <b>go</b>\n}</pre>", "if a < b {\n    go\n}"},
		{"10<sup>3</sup> Pa on the 1<sup>st</sup>", "10^3 Pa on the 1st"},
		{"证据\n质量 <ruby>泵<rt>bèng</rt></ruby>", "证据质量 泵"},
		{"<del>30</del><ins>45</ins> days<img alt='a valve'>", "45 days a valve"},
		{"<dl><dt>Seal<dd>a ring<dt>Alone</dl>", "Seal: a ring\n\nAlone"},
		{`<?xml version="1.0"?><html><head><title/><script src="a.js"/></head><body><p>XHTML</p></body></html>`, "XHTML"},
		{strings.Repeat("<font size=2><div>", 600) + "deep", "deep"},
	})
}

func TestListsKeepTheirNumbers(t *testing.T) {
	checkTexts(t, [][2]string{
		{"<ol start=3><li>c<ul><li>x</ul><li><p>d</p><li value=9>i</ol>", "3. c\n  - x\n4. d\n9. i"},
		{"<ol type=a start=26><li>x<li>y</ol>", "z. x\naa. y"},
		{"<ol style='list-style-type: upper-roman' start=4><li>x</ol>", "IV. x"},
		{"<ol reversed><li>x<li>y</ol>", "2. x\n1. y"},
		{"<ol><li><h2>Drain</h2>Open it.</ol>", "1. Drain\n\nOpen it."},
	})
}

func TestCodeAndMenusAreLeftOut(t *testing.T) {
	checkTexts(t, [][2]string{
		{"<style>p{}</style><script>var a='<p>'</script><!-- note --><template>t</template>text", "text"},
		{"<nav><a href=/>Home</a></nav><div role=navigation><a href=/>Up</a></div><form role=search>Search</form>text", "text"},
		{"<header><h1><a href=/>Post</a></h1><ul><li><a href=/>Home</a></ul></header>text", "Post\n\ntext"},
		{"<footer><ul><li><a href=mailto:sales@example.org>sales@example.org</a></ul></footer>", "- sales@example.org"},
		{"<ul><li><a href=/a>Further reading</a></ul>", "- Further reading"},
		{"<p hidden>a<p style='display: none'>b<p>text", "text"},
		{"<div hidden><main>shown by a script</main></div>", "shown by a script"},
		{"<nav><a href=/>Up</a><p>The menu was never closed.", "Up\n\nThe menu was never closed."},
	})
}

func TestTables(t *testing.T) {
	checkTexts(t, [][2]string{
		{"<table><tr><td>Size<td>Dry<td>Oiled<td>Max<tr><td>M8<td>25<td>25<td>30</table>", "| Size | Dry | Oiled | Max |\n| M8 | 25 | 25 | 30 |"},
		{"<table><tr><th>Size<th>Dry<th>Oiled<tr><td rowspan=2>M8<td colspan=2>25<tr><td>26<td><p>22<p>or so</table>",
			"| Size | Dry | Oiled |\n| M8 | 25 |\n| M8 | 26 | 22 or so |"},
		{"<table><tr><th>A<th>B<tbody><tr><td rowspan=99999>x<td>1<tbody><tr><td>y<td colspan=99999>2</table>", "| A | B |\n| x | 1 |\n| y | 2 |"},
		// These only lay out a page.
		{"<table><tr><td>Side<td><h2>News</h2><table><tr><th>A<th>B<tr><td>1<td>2</table></table>", "Side\n\nNews\n\n| A | B |\n| 1 | 2 |"},
		{"<table><tr><td>(a)<td>Pay on time.</table>", "(a) Pay on time."},
		{"<table><tr><td>•<td>one<tr><td>•<td>two</table>", "• one\n\n• two"},
		{"<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>", "a b\n\nc d"},
	})
}

func TestALongTableCarriesItsCaptionAndHeader(t *testing.T) {
	d := page(t, "<table><caption>Torques</caption><thead><tr><th rowspan=2>Size<th colspan=2>Torque<tr><th>Dry<th>Oiled<tbody>"+
		strings.Repeat("<tr><td>M8<td>25<td>25", 100)+"<tr><td>M10<td>49<td>40</table>")
	contenttest.At(t, d, "| M10 | 49 | 40 |", "under “Torques”", "Torques")
	for _, s := range d.Sections[1:] {
		if text := d.Text[s.Start:s.End]; !strings.HasPrefix(text, "| Size | Torque | Torque |\n| Size | Dry | Oiled |\n| M") || len(text) > 600 {
			t.Fatalf("a passage is %q", text)
		}
	}
}

func TestCharsets(t *testing.T) {
	checkTexts(t, [][2]string{
		{"café", "café"},
		{"\xff\xfec\x00a\x00f\x00\xe9\x00", "café"},
		{"<META CHARSET=ISO-8859-1>caf\xe9 \x80", "café €"},
		{"<!--" + strings.Repeat(" ", 2000) + "--><meta http-equiv=Content-Type content='text/html; charset=gb2312'>\xbf\xa7\xb7\xc8", "咖啡"},
		{"<?xml version='1.0' encoding='Shift_JIS'?><p>\x83\x4a\x83\x74\x83\x46", "カフェ"},
		{"<meta charset=iso-2022-jp>\x1b$B%+%U%'\x1b(B", "カフェ"},
		// These were saved again as UTF-8.
		{"<meta charset=windows-1252>café", "café"},
		{"<meta charset=utf-16>café", "café"},
	})
	for _, source := range []string{"caf\xe9", "<meta charset=utf-8>caf\xe9", "<meta charset=us-ascii>caf\xe9", "<meta charset=morse>caf\xe9"} {
		src := contenttest.Source("a.html", []byte(source))
		contenttest.Refused(t, ReadHTML, source, src.Data, content.BadEncoding)
		src.Encoding = "windows-1252"
		if r := contenttest.Read(t, ReadHTML, src); r.Encoding != src.Encoding || len(r.Documents) != 1 || r.Documents[0].Text != "café\n\n" {
			t.Errorf("%q gave %+v", source, r)
		}
	}
	src := contenttest.Source("a.html", []byte("<meta charset=latin1>caf\xe9"))
	src.Encoding = "windows-1251"
	if r := contenttest.Read(t, ReadHTML, src); r.Encoding != "" || r.Documents[0].Text != "café\n\n" {
		t.Errorf("the encoding outranked the page's own: %+v", r)
	}
}

func TestPagesThatCannotBeRead(t *testing.T) {
	contenttest.Refused(t, ReadHTML, "binary", contenttest.Zip(t, map[string]string{"a": "b"}), content.Binary)
	contenttest.Refused(t, ReadHTML, "deep", []byte(strings.Repeat("<section>", 100_000)), content.TooLarge)
	repeated := "<table><tr><th>a<th rowspan=0>" + strings.Repeat("x", 100_000) + strings.Repeat("<tr><td>b", 3000)
	contenttest.Refused(t, ReadHTML, "repeated", []byte(repeated), content.TooLarge)
}

func FuzzHTML(f *testing.F) {
	f.Add("<meta charset=gbk><title/><h1>a<a id=b /></h1><ol type=i reversed><li value=3>c<pre>d\n</pre></ol>1<sup>2</sup>")
	f.Add("<table><caption>t</caption><tr><th rowspan=2>a<th colspan=2>b<tr><td>1<td><table><td>•</table></table><dl><dt>a<dd>b<nav>")
	f.Fuzz(func(t *testing.T, source string) {
		contenttest.Read(t, ReadHTML, contenttest.Source("a.html", []byte(source)))
	})
}
