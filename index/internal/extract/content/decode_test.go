package content_test

import (
	"context"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ name, data, encoding, text, used string }{
		{"UTF-8", "café", "", "café", ""},
		{"UTF-8 with a mark", "\xef\xbb\xbfcafé", "", "café", ""},
		{"UTF-16LE", "\xff\xfec\x00a\x00f\x00\xe9\x00", "", "café", ""},
		{"UTF-16BE", "\xfe\xff\x00c\x00a\x00f\x00\xe9", "shift_jis", "café", ""},
		{"UTF-16 with no mark", "c\x00a\x00f\x00\xe9\x00", "utf-16le", "café", "utf-16le"},
		{"UTF-8 needs no encoding", "café", "windows-1252", "café", ""},
		{"Windows-1252", "caf\xe9 \x80", "Windows-1252", "café €", "Windows-1252"},
		{"GB18030", "\xbf\xa7\xb7\xc8", "gb18030", "咖啡", "gb18030"},
		{"Shift-JIS", "\x83\x4a\x83\x74\x83\x46", "shift_jis", "カフェ", "shift_jis"},
		{"line ends", "a\r\nb\rc\n", "", "a\nb\nc\n", ""},
		{"NULs", "a\x00b\x00\x00\x00\x00\x00", "", "a b", ""},
	} {
		if text, used, problem := content.Decode([]byte(c.data), c.encoding); text != c.text || used != c.used || problem != nil {
			t.Errorf("%s: got %q, %q, %v", c.name, text, used, problem)
		}
	}
}

func TestDecodeNeverGarbles(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01\x00\x00\x00\x01\x08"
	for _, c := range []struct {
		data, encoding string
		want           content.Reason
	}{
		{"caf\xe9", "", content.BadEncoding},
		{strings.Repeat("plain ", 5000) + "\xbf\xa7", "", content.BadEncoding},
		{"caf\xe9", "shift_jis", content.BadEncoding},
		{png, "", content.Binary},
		{png, "windows-1252", content.Binary},
	} {
		if _, _, p := content.Decode([]byte(c.data), c.encoding); p == nil || p.Reason != c.want || !strings.Contains(p.Remedy, "--encoding") {
			t.Errorf("%.20q as %q: got %v, want %s", c.data, c.encoding, p, c.want)
		}
	}
}

func TestDecodedSaysWhichEncodingItNeeded(t *testing.T) {
	read := content.Decoded(func(_ context.Context, _ content.Source, text string) content.Result {
		return content.Of(content.Document{Text: text})
	})
	src := contenttest.Source("a.txt", []byte("caf\xe9"))
	contenttest.Refused(t, read, src.Name, src.Data, content.BadEncoding)
	src.Encoding = "latin1"
	if r := contenttest.Read(t, read, src); r.Encoding != "latin1" || r.Documents[0].Text != "café" {
		t.Errorf("got %+v", r)
	}
}

func TestCheckEncoding(t *testing.T) {
	for name, known := range map[string]bool{"": true, "GBK": true, "utf-16le": true, "morse": false} {
		if err := content.CheckEncoding(name); (err == nil) != known {
			t.Errorf("%q: %v", name, err)
		}
	}
}
