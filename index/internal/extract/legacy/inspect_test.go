package legacy

import (
	"bytes"
	"context"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

// compound returns a container with one stream of 4,096 bytes, which starts with head.
func compound(name, head string) []byte {
	const sector, end, free = 512, 0xFFFFFFFE, 0xFFFFFFFF
	data := make([]byte, 11*sector) // the header, the table of sectors, the directory and the stream
	put := func(at int, values ...uint32) {
		for i, v := range values {
			binary.LittleEndian.PutUint32(data[at+4*i:], v)
		}
	}
	copy(data, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
	copy(data[80:], bytes.Repeat([]byte{0xFF}, 2*sector-80))
	put(24, 0x0003003E, 0x0009FFFE, 6, 0, 0, 1, 1, 0, 4096, end, 0, end, 0, 0)
	put(sector, 0xFFFFFFFD, end, 3, 4, 5, 6, 7, 8, 9, end)
	entry := func(at int, name string, kind, child, start, size uint32) {
		for i, c := range []byte(name) {
			data[at+2*i] = c
		}
		put(at+64, uint32(2*len(name)+2)|kind<<16, free, free, child)
		put(at+116, start, size)
	}
	entry(2*sector, "Root Entry", 5, 1, end, 0)
	entry(2*sector+128, name, 2, free, 2, 4096)
	copy(data[3*sector:], head)
	return data
}

func TestBadFilesAreRefusedBeforeConverting(t *testing.T) {
	t.Setenv("PATH", "")
	for name, c := range map[string]struct {
		data []byte
		want content.Reason
	}{
		"locked.doc":  {compound("WordDocument", strings.Repeat("\x00", 11)+"\x01"), content.Locked},
		"locked.ppt":  {compound("Current User", strings.Repeat("\x00", 12)+"\xdf\xc4\xd1\xf3"), content.Locked},
		"locked.xls":  {compound("EncryptedPackage", ""), content.Locked},
		"locked.ods":  {contenttest.Zip(t, map[string]string{"META-INF/manifest.xml": "<manifest:encryption-data/>"}), content.Locked},
		"cut.doc":     {compound("WordDocument", "")[:5000], content.Damaged},
		"cut.rtf":     {[]byte(`{\rtf1 {\b some} te\}xt`), content.Damaged},
		"cut.odp":     {[]byte("PK\x03\x04\x14\x00"), content.Damaged},
		"foreign.doc": {compound("Contents", ""), content.Damaged},
		"noise.doc":   {[]byte("\x01\x02\x03\x80\x00\x07"), content.Damaged},
		"text.ppt":    {[]byte("Not found"), content.Damaged},
		"empty.xls":   {nil, content.NoText},
	} {
		contenttest.Refused(t, Read, name, c.data, c.want)
	}
}

func TestMisnamedFilesAreReadAsWhatTheyAre(t *testing.T) {
	for _, c := range [][3]string{
		{"report.doc", "report.docx", string(contenttest.Zip(t, map[string]string{"word/document.xml": ""}))},
		{"REPORT.XLS", "REPORT.html", "\ufeff<TABLE><TR><TD>1"},
		{"report.xls", "report.csv", "Bolt\tTorque\r\nM8\t25\r\n"},
		{"page.doc", "page.eml", "Date: Thu, 4 Mar 2021 10:00:00 +0000\nMIME-Version: 1.0\n\n<html>"},
		{"readme.doc", "readme.txt", "Plain words."},
	} {
		src, got := contenttest.Source(c[0], []byte(c[2])), ""
		src.Nested = func(_ context.Context, name string, _ []byte) content.Result {
			got = name
			return content.Result{}
		}
		if r := Read(t.Context(), src); got != c[1] {
			t.Errorf("%s is read as %q with the problems %+v, want %s", c[0], got, r.Problems, c[1])
		}
	}
}

func FuzzInspect(f *testing.F) {
	f.Add(compound("Workbook", lockedWorkbook))
	f.Add([]byte(`{\rtf1 {\b a}\}}`))
	f.Add(contenttest.Zip(f, map[string]string{"META-INF/manifest.xml": "", "content.xml": "", "mimetype": "x.spreadsheet"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if found, problem := inspect("DOC", data); problem == nil && found.is != "" && targets[found.is] == "" {
			t.Errorf("%s cannot be converted", found.is)
		}
	})
}
