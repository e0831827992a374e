package index

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// passages returns all passages of the only document, in order, after checking their offsets.
func (f *fixture) passages() []Passage {
	f.Helper()
	var out []Passage
	first := f.search("x", Vector)[0].Passage
	for _, h := range f.passagesOf(first.Doc) {
		doc, err := f.all().Document(f.Context(), h.Path, h.DocID)
		must(f.T, err)
		if doc.Text[h.Start:h.End] != h.Text || doc.Rev != h.Rev || !utf8.ValidString(h.Text) {
			f.Fatalf("passage %+v is not its document's text", h)
		}
		out = append(out, h)
	}
	return out
}

func TestMarkdown(t *testing.T) {
	source := "---\ntitle: \"Pump: manual\"\nowner: secret\n---\nIntro.\n\n# Pump: manual\n## 1. **Seals** ##\n" +
		"```sh\n# not a heading\nmake\n```\n### [Torque](x.md)\n25 Nm\n\nValves\n------\n- shut\n---\nopen\n"
	f := newFixture(t, map[string]string{"m.md": strings.ReplaceAll(source, "\n", "\r\n")})
	f.add()
	var got []string
	for _, p := range f.passages() {
		got = append(got, f.source(p).Place+"|"+p.Label()+"|"+p.Text)
	}
	want := []string{
		"line 5|Pump: manual|Intro.",
		"line 9|Pump: manual > 1. Seals|```sh\n# not a heading\nmake\n```",
		"line 14|Pump: manual > 1. Seals > Torque|25 Nm",
		"line 18|Pump: manual > Valves|- shut\n---\nopen",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	f.wantFound("secret")
	f.wantFound("torque", "m.md")
}

func TestCorpus(t *testing.T) {
	f := newFixture(t, map[string]string{"c.jsonl": `{"_id": 7, "title": "Ant", "text": "It digs."}
{"id": "broken", "text":

{"id": "b", "contents": "\"Bee\"\nIt flies."}
{"id": "b", "text": "It is a copy."}
{"id": "c", "text": ["It is a list."]}
{"id": "d"}
{"text": "It has no id."}`})
	for range 2 {
		var lines []string
		for _, s := range f.add().Skipped {
			line, _, _ := strings.Cut(s.Cause, ":")
			lines = append(lines, line)
		}
		if want := []string{"line 2", "line 5", "line 6", "line 7"}; !slices.Equal(lines, want) {
			t.Errorf("bad lines are %q, want %q", lines, want)
		}
	}
	f.wantFound("it", "7", "b", "line-8")
	doc, err := f.all().Document(t.Context(), f.doc("c.jsonl"), "b")
	if must(t, err); doc.Title != "Bee" || doc.Text != "It flies." {
		t.Errorf("got %+v", doc)
	}
	_, err = f.all().Document(t.Context(), f.doc("c.jsonl"), "")
	wantError(t, err, `--id "7"`)
	_, err = f.all().Document(t.Context(), f.doc("c.jsonl"), "z")
	wantError(t, err, "no record")
}

func TestUnbrokenTextIsSplitByTheEmbeddersTokens(t *testing.T) {
	noise := make([]byte, 150_000)
	rand.NewChaCha8([32]byte{}).Read(noise)
	for name, c := range map[string]struct{ title, text string }{
		"base64":     {"Blob", base64.StdEncoding.EncodeToString(noise)},
		"chinese":    {"文章", strings.Repeat("证据质量高", 1000)},
		"long title": {strings.Repeat("very ", 900), strings.Repeat("Short one. ", 200)},
	} {
		f := newFixture(t, map[string]string{"c.jsonl": record("a", c.title, c.text)})
		f.embedder.limit = 128
		f.add()
		if counted, size := f.embedder.counted.Load(), len(c.title+c.text); counted > int64(12*size) {
			t.Errorf("%s: %d bytes were counted for a text of %d", name, counted, size)
		}
		var joined strings.Builder
		for _, p := range f.passages() {
			joined.WriteString(p.Text)
		}
		if strings.ReplaceAll(joined.String(), " ", "") != strings.ReplaceAll(c.text, " ", "") {
			t.Errorf("%s: the passages are not the text", name)
		}
	}
}

func TestArticleOnOneLine(t *testing.T) {
	const sentence = "本指南第2.6.1节按照证据质量分级。"
	f := newFixture(t, map[string]string{"a.txt": strings.Repeat(sentence, 700)})
	f.add()
	passages := f.passages()
	for _, p := range passages {
		if n := fakeTokens(p.Label() + "\n" + p.Text); strings.ReplaceAll(p.Text, sentence, "") != "" || n > 200 || n < 100 {
			t.Fatalf("passage of %d tokens: %q", n, p.Text)
		}
	}
	sources, err := f.all().Sources(t.Context(), passages[1], 20*len(sentence), 21*len(sentence))
	place := sources[0].Place
	if want := fmt.Sprintf("line 1, column %d", 20*utf8.RuneCountInString(sentence)+1); place != want {
		t.Errorf("place is %q (%v), want %q", place, err, want)
	}
}

func TestEveryPassageOfATableHasItsHeaderAndWholeRows(t *testing.T) {
	csv, markdown := "Bolt torques\n\nsize,dry,oiled\n", "# Bolt torques\n\n| size | dry | oiled |\n|---|---|---|\n"
	for i := range 200 {
		csv, markdown = csv+fmt.Sprintf("M%d,25,25\n", i), markdown+fmt.Sprintf("| M%d | 25 | 25 |\n", i)
	}
	for name, c := range map[string]struct{ text, place string }{"t.csv": {csv, "row 154"}, "t.md": {markdown, "line 155"}} {
		f := newFixture(t, map[string]string{name: c.text})
		f.embedder.limit = 32
		f.add()
		rows := 0
		for _, p := range f.passages() {
			if n := strings.Count(p.Text, " | 25 | 25 |"); n > 0 && (!strings.HasPrefix(p.Text, "| size | dry | oiled |") || !strings.Contains(p.Label(), "Bolt torques")) {
				t.Errorf("%s: %q has no header", name, p.Text)
			} else {
				rows += n
			}
			if at := p.Start + strings.Index(p.Text, "| M150 "); at >= p.Start {
				if s, _ := f.all().Sources(t.Context(), p, at, at+1); s[0].Place != c.place {
					t.Errorf("%s: M150 is at %s, want %s", name, s[0].Place, c.place)
				}
			}
		}
		if rows != 200 {
			t.Errorf("%s: %d rows are whole", name, rows)
		}
	}

	f := newFixture(t, map[string]string{"long.csv": "part,history\nP1," + strings.Repeat("It was mended. ", 400) + "\n"})
	f.add()
	if p := f.passages(); len(p) < 2 || !strings.Contains(p[len(p)-1].Label(), "| part | history |") {
		t.Errorf("the end of a row that had to be cut is labelled %q", p[len(p)-1].Label())
	}
}
