package office

import (
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

var readers = map[string]content.Reader{"docx": ReadDOCX, "pptx": ReadPPTX, "odt": ReadODT}

func wide(s string) (out string) {
	for _, r := range s {
		out += string([]byte{byte(r), byte(r >> 8)})
	}
	return out
}

func TestOtherWaysToStoreADocumentReadAlike(t *testing.T) {
	for name, change := range map[string]func(name, data string) (string, string){
		"strict": func(name, data string) (string, string) {
			return name, strings.NewReplacer("schemas.openxmlformats.org", "purl.oclc.org/ooxml", "/2006/", "/").Replace(data)
		},
		"other prefixes": func(name, data string) (string, string) {
			return name, strings.NewReplacer("w:", "ns0:", ":w=", ":ns0=", " r:", " ns1:", ":r=", ":ns1=").Replace(data)
		},
		"another main part": func(name, data string) (string, string) {
			return strings.Replace(name, "document.", "document2.", 1), strings.Replace(data, "document.", "document2.", 1)
		},
		"Windows paths": func(name, data string) (string, string) {
			return strings.ToUpper(strings.ReplaceAll(name, "/", `\`)), data
		},
		"byte order mark": func(name, data string) (string, string) { return name, "\ufeff" + data },
		"indented":        func(name, data string) (string, string) { return name, strings.ReplaceAll(data, "><", ">\r\n  <") },
		"UTF-16": func(name, data string) (string, string) {
			return name, wide("\ufeff" + `<?xml version="1.0" encoding="UTF-16"?>` + data)
		},
		"Windows-1252": func(name, data string) (string, string) {
			return name, `<?xml version="1.0" encoding="windows-1252"?>` + strings.ReplaceAll(data, "é", "\xe9")
		},
	} {
		t.Run(name, func(t *testing.T) {
			changed := parts{}
			for name, data := range docxParts(with(numPr(1, 0), "café")+`<w:sectPr><w:headerReference r:id="header"/></w:sectPr>`, parts{"numbering": numbering, "header": para("Draft")}) {
				name, data = change(name, data)
				changed[name] = data
			}
			wantLines(t, contenttest.One(t, ReadDOCX, "a.docx", contenttest.Zip(t, changed)), "1. café", "Draft")
		})
	}
}

func TestBadFilesAreRefusedWithTheirCause(t *testing.T) {
	compound := func(stream string) string { return "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + wide(stream+"\x00") }
	whole := string(contenttest.Zip(t, docxParts(para("text"), nil)))
	for name, c := range map[string]struct {
		data   string
		reason content.Reason
		says   string
	}{
		"locked":     {compound("EncryptedPackage"), content.Locked, "password"},
		"old Word":   {compound("WordDocument"), content.Damaged, "end in .doc,"},
		"old slides": {compound("PowerPoint Document"), content.Damaged, "end in .ppt,"},
		"RTF":        {`{\rtf1 text}`, content.Damaged, "end in .rtf,"},
		"a workbook": {string(contenttest.Zip(t, parts{"xl/workbook.xml": "<workbook/>"})), content.Damaged, "end in .xlsx,"},
		"an archive": {string(contenttest.Zip(t, parts{"a.txt": "text"})), content.Damaged, "main part"},
		"cut short":  {whole[:len(whole)/2], content.Damaged, "cut short"},
		"empty":      {"", content.NoText, "empty"},
	} {
		for format, read := range readers {
			r := contenttest.Read(t, read, contenttest.Source("a."+format, []byte(c.data)))
			if len(r.Documents) > 0 || len(r.Problems) != 1 || r.Problems[0].Reason != c.reason || !strings.Contains(r.Problems[0].Error(), c.says) {
				t.Errorf("%s as %s: got %+v", name, format, r)
			}
		}
	}
	contenttest.Refused(t, ReadODT, "a.odt", contenttest.Zip(t, parts{
		"META-INF/manifest.xml": "<manifest:manifest><manifest:file-entry><manifest:encryption-data/></manifest:file-entry></manifest:manifest>",
	}), content.Locked)
}

func TestFilesPastALimitAreRefused(t *testing.T) {
	tall := tbl(tr(tc("", para(strings.Repeat("x", 1<<20))), "y"), strings.Repeat(tr(tc("<w:vMerge/>", "")), 300))
	for _, body := range []string{strings.Repeat("<w:sdt>", maxDepth), tall} {
		contenttest.Refused(t, ReadDOCX, "a.docx", contenttest.Zip(t, docxParts(body, nil)), content.TooLarge)
	}
	list := wrap("p:presentation", "<p:sldIdLst>"+strings.Repeat("<p:sldId/>", content.MaxPages+1)+"</p:sldIdLst>")
	contenttest.Refused(t, ReadPPTX, "a.pptx", contenttest.Zip(t, pptxParts(parts{"ppt/presentation.xml": list})), content.TooLarge)
}

// fuzz tries a reader on two pieces of XML. Changes to packed bytes would only fail a checksum.
func fuzz(f *testing.F, read content.Reader, pack func(a, b string) parts) {
	f.Fuzz(func(t *testing.T, a, b string) {
		if r := contenttest.Read(t, read, contenttest.Source("a", contenttest.Zip(t, pack(a, b)))); len(r.Documents)+len(r.Problems) == 0 {
			t.Error("there is neither a document nor a problem")
		}
	})
}

func FuzzDOCX(f *testing.F) {
	f.Add(with(numPr(1, 2), "a")+styled("Sub", "b"), numbering+numberedStyles)
	f.Add(tbl(tr(tc(`<w:gridSpan w:val="2"/>`, docxPicture(7))), tr(tc("<w:vMerge/>", ""), "b")), "")
	f.Add("<w:p>"+fieldMark("begin")+fieldMark("end")+`<w:r><w:footnoteReference w:id="1"/></w:r></w:p>`, `<w:footnote w:id="1">`+para("a")+"</w:footnote>")
	fuzz(f, ReadDOCX, func(body, other string) parts {
		return docxParts(body, parts{"numbering": other, "styles": other, "footnotes": other})
	})
}

func FuzzPPTX(f *testing.F) {
	f.Add(shape("title", drawn("", "a"))+shape("body", drawn(`<a:pPr lvl="1"><a:buAutoNum type="romanLcPeriod" startAt="3"/></a:pPr>`, "b")), shape("body", drawn("", "c")))
	f.Add(`<p:graphicFrame><c:chart r:id="c"/></p:graphicFrame>`+slidePicture(7), `<c:ser><c:val><c:pt idx="1"><c:v>2</c:v></c:pt></c:val></c:ser>`)
	fuzz(f, ReadPPTX, func(shapes, other string) parts {
		return pptxParts(parts{"ppt/other.xml": wrap("x", other), "ppt/slides/_rels/slide1.xml.rels": rels("c notesSlide ../other.xml", "l slideLayout ../other.xml")}, shapes)
	})
}

func FuzzODT(f *testing.F) {
	f.Add(odtLists, `<text:h text:outline-level="2">a</text:h><text:list text:style-name="L"><text:list-item><text:p>b</text:p></text:list-item></text:list>`)
	f.Add("", odtChanges)
	f.Add("", odtTable)
	fuzz(f, ReadODT, odtParts)
}
