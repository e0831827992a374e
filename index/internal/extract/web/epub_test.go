package web

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

const (
	packageXML = `<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata><dc:title>Pumps</dc:title><dc:creator>Stores</dc:creator><dc:date>2019</dc:date></metadata>
		<manifest><item id="a" href="text/a.xhtml"/><item id="m" href="text/m.xhtml"/><item id="z" href="text/z%20z.xhtml"/>
		<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/><item id="nav" href="nav.xhtml" properties="nav"/></manifest>
		<spine><itemref idref="z"/><itemref idref="m"/><itemref idref="a"/><itemref idref="z"/></spine></package>`
	ncxXML = `<ncx><navMap><navPoint><navLabel><text>Seals</text></navLabel><content src="text/z%20z.xhtml"/>
		<navPoint><navLabel><text>Wear</text></navLabel><content src="text/z%20z.xhtml#wear"/></navPoint></navPoint>
		<navPoint><navLabel><text>Oil</text></navLabel><content src="text/a.xhtml"/></navPoint></navMap></ncx>`
	navXML = `<nav epub:type="toc"><ol><li><a href="text/z%20z.xhtml">Seals</a><ol><li><a href="text/z%20z.xhtml#wear">Wear</a></li></ol></li>
		<li><a href="text/a.xhtml">Oil</a></li></ol></nav>`
)

// epub packs a book with some parts added or replaced, and without those that are empty.
func epub(t testing.TB, changes map[string]string) []byte {
	parts := map[string]string{
		"META-INF/container.xml": `<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>`,
		"OPS/book.opf":           packageXML,
		"OPS/text/z z.xhtml":     `<html><head><title/></head><body><h1>Seals</h1><p>First.</p><h2><a id="wear"/>Wear</h2><p>Second.</p></body></html>`,
		"OPS/text/m.xhtml":       `<p>Third.</p>`,
		"OPS/text/a.xhtml":       `<p class="title">OIL</p><p>Fourth.</p>`,
	}
	maps.Copy(parts, changes)
	maps.DeleteFunc(parts, func(_, data string) bool { return data == "" })
	return contenttest.Zip(t, parts)
}

func TestABookIsReadInTheOrderOfItsSpine(t *testing.T) {
	for name, toc := range map[string]string{"OPS/toc.ncx": ncxXML, "OPS/nav.xhtml": navXML} {
		d := contenttest.One(t, ReadEPUB, name, epub(t, map[string]string{name: toc}))
		if want := "Seals\n\nFirst.\n\nWear\n\nSecond.\n\nThird.\n\nOil\n\nFourth.\n\n"; d.Text != want {
			t.Errorf("%s: got %q", name, d.Text)
		}
		contenttest.At(t, d, "First", "chapter “Seals”", "Seals")
		contenttest.At(t, d, "Third", "chapter “Seals”, “Wear”", "Seals", "Wear")
		contenttest.At(t, d, "Fourth", "chapter “Oil”", "Oil")
		if d.Title != "Pumps" || d.Date.Year() != 2019 || !slices.Equal(d.Fields["author"], []string{"Stores"}) {
			t.Errorf("got %q, %v, %v", d.Title, d.Date, d.Fields)
		}
	}
}

func TestWithNoContentsAChapterIsNamedByItsFirstHeading(t *testing.T) {
	contenttest.At(t, contenttest.One(t, ReadEPUB, "a.epub", epub(t, nil)), "Second", "chapter “Seals”", "Seals", "Wear")
}

func TestABadChapterIsNamedAndLosesNoOther(t *testing.T) {
	for data, want := range map[string]content.Reason{"": content.Damaged, "caf\xe9": content.BadEncoding} {
		r := contenttest.Read(t, ReadEPUB, contenttest.Source("a.epub", epub(t, map[string]string{"OPS/text/m.xhtml": data})))
		if len(r.Problems) != 1 || r.Problems[0].Reason != want || !strings.Contains(r.Problems[0].Cause, "m.xhtml") || !strings.Contains(r.Documents[0].Text, "Fourth") {
			t.Errorf("got %+v", r)
		}
	}
}

func TestDRMLocksABookButAnEncryptedFontDoesNot(t *testing.T) {
	encrypted := func(part string) []byte {
		return epub(t, map[string]string{"META-INF/encryption.xml": `<encryption><EncryptedData><CipherData><CipherReference URI="` + part + `"/></CipherData></EncryptedData></encryption>`})
	}
	contenttest.Refused(t, ReadEPUB, "a.epub", encrypted("OPS/text/z%20z.xhtml"), content.Locked)
	contenttest.At(t, contenttest.One(t, ReadEPUB, "a.epub", encrypted("OPS/font.otf")), "First", "chapter “Seals”", "Seals")
}

func TestDamagedBooks(t *testing.T) {
	contenttest.Refused(t, ReadEPUB, "cut short", epub(t, nil)[:300], content.Damaged)
	contenttest.Refused(t, ReadEPUB, "no container", epub(t, map[string]string{"META-INF/container.xml": ""}), content.Damaged)
	contenttest.Refused(t, ReadEPUB, "half a package", epub(t, map[string]string{"OPS/book.opf": packageXML[:200]}), content.Damaged)
}

func FuzzEPUB(f *testing.F) {
	f.Add(packageXML, ncxXML, navXML, `<p>a<a name="wear"/>b</p><table id="wear"><tr><td>c</td></tr></table>`)
	f.Fuzz(func(t *testing.T, opf, ncx, nav, chapter string) {
		data := epub(t, map[string]string{"OPS/book.opf": opf, "OPS/toc.ncx": ncx, "OPS/nav.xhtml": nav, "OPS/text/z z.xhtml": chapter})
		contenttest.Read(t, ReadEPUB, contenttest.Source("a.epub", data))
	})
}
