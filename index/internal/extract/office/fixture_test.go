package office

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

const (
	relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	namespaces    = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="` + relationships + `"`
)

type parts = map[string]string

// rels lists links, each given as "id kind target".
func rels(links ...string) string {
	s := "<Relationships>"
	for _, link := range links {
		f := strings.Fields(link)
		s += fmt.Sprintf(`<Relationship Id=%q Type="%s/%s" Target=%q/>`, f[0], relationships, f[1], f[2])
	}
	return s + "</Relationships>"
}

func wrap(name, inner string) string {
	return "<" + name + namespaces + ">" + inner + "</" + name + ">"
}

// docxParts returns a document's parts. Each of more is linked with its name as ID and kind.
// One without an extension is XML, and is given without its root.
func docxParts(body string, more parts) parts {
	all := parts{"_rels/.rels": rels("a officeDocument word/document.xml"), "word/document.xml": wrap("w:document", "<w:body>"+body+"</w:body>")}
	var links []string
	for name, data := range more {
		target := name
		if !strings.Contains(name, ".") {
			target, data = name+".xml", wrap("w:"+name, data)
		}
		all["word/"+target], links = data, append(links, name+" "+name+" "+target)
	}
	all["word/_rels/document.xml.rels"] = rels(links...)
	return all
}

func docx(t *testing.T, body string, more parts) content.Document {
	t.Helper()
	return contenttest.One(t, ReadDOCX, "a.docx", contenttest.Zip(t, docxParts(body, more)))
}

func run(text string) string  { return "<w:r><w:t>" + text + "</w:t></w:r>" }
func para(text string) string { return "<w:p>" + run(text) + "</w:p>" }
func with(properties, text string) string {
	return "<w:p><w:pPr>" + properties + "</w:pPr>" + run(text) + "</w:p>"
}
func styled(id, text string) string { return with(`<w:pStyle w:val="`+id+`"/>`, text) }

// pptxParts returns a presentation's parts. Its slides are stored in the reverse of their order.
func pptxParts(more parts, slides ...string) parts {
	all := parts{"_rels/.rels": rels("a officeDocument ppt/presentation.xml")}
	var ids string
	var links []string
	for i, shapes := range slides {
		name := fmt.Sprintf("slides/slide%d.xml", len(slides)-i)
		all["ppt/"+name] = wrap("p:sld", "<p:cSld><p:spTree>"+shapes+"</p:spTree></p:cSld>")
		ids += fmt.Sprintf(`<p:sldId id="%d" r:id="s%d"/>`, 256+i, i)
		links = append(links, fmt.Sprintf("s%d slide %s", i, name))
	}
	all["ppt/presentation.xml"] = wrap("p:presentation", "<p:sldIdLst>"+ids+"</p:sldIdLst>")
	all["ppt/_rels/presentation.xml.rels"] = rels(links...)
	maps.Copy(all, more)
	return all
}

func drawn(properties, text string) string {
	return "<a:p>" + properties + "<a:r><a:t>" + text + "</a:t></a:r></a:p>"
}

// shape returns a placeholder of a type, or a text box if that is empty.
func shape(role, paragraphs string) string {
	if role != "" {
		role = `<p:ph type="` + role + `"/>`
	}
	return "<p:sp><p:nvSpPr><p:nvPr>" + role + "</p:nvPr></p:nvSpPr><p:txBody>" + paragraphs + "</p:txBody></p:sp>"
}

func odtParts(styles, body string) parts {
	return parts{
		"content.xml": "<office:document-content><office:body><office:text>" + body + "</office:text></office:body></office:document-content>",
		"styles.xml":  "<office:document-styles><office:styles>" + styles + "</office:styles></office:document-styles>",
	}
}

func odt(t *testing.T, styles, body string) content.Document {
	t.Helper()
	return contenttest.One(t, ReadODT, "a.odt", contenttest.Zip(t, odtParts(styles, body)))
}

// wantLines checks a document's lines, but for the empty ones.
func wantLines(t *testing.T, d content.Document, want ...string) {
	t.Helper()
	got := strings.Join(strings.FieldsFunc(d.Text, func(r rune) bool { return r == '\n' }), "\n")
	if got != strings.Join(want, "\n") {
		t.Errorf("got:\n%s\nwant:\n%s", got, strings.Join(want, "\n"))
	}
}
