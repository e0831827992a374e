package mail

import (
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

const sender = "From: stores@example.org\n"

func eml(t *testing.T, source string) content.Document {
	t.Helper()
	return contenttest.One(t, ReadEML, "a.eml", []byte(source))
}

// multipart returns a part of a kind, such as "mixed", that holds other parts.
func multipart(kind string, parts ...string) string {
	return "Content-Type: multipart/" + kind + ";\n boundary=\"" + kind + "\"\n\npreamble\n--" + kind + "\n" + strings.Join(parts, "\n--"+kind+"\n") + "\n--" + kind + "--\n"
}

func TestHeadersBecomeFields(t *testing.T) {
	d := eml(t, `FROM: =?iso-8859-1?q?Caf=E9?= <cafe@example.org>
To: "Sales, North" <north@example.org>,
 south@example.org
Cc: Stores <stores@example.org>; Audit <audit@example.org>
Subject: =?gb2312?b?v6e3yA==?=
 =?utf-8?q?_order?=
Date: Mon, 4 Mar 2024 10:00:00 +0100 (CET)
Message-ID: <1@example.org>
X-Gmail-Labels: Inbox,Orders

Hello.
Two sacks.
`)
	for key, values := range map[string][]string{
		"from": {"Café", "cafe@example.org"}, "to": {"Sales, North", "north@example.org", "south@example.org"},
		"cc": {"Audit", "audit@example.org"}, "subject": {"咖啡 order"}, "date": {"2024-03-04"},
		"message-id": {"1@example.org"}, "x-gmail-labels": {"Orders"},
	} {
		for _, v := range values {
			if !slices.Contains(d.Fields[key], v) {
				t.Errorf("%s is %q, without %q", key, d.Fields[key], v)
			}
		}
	}
	if d.Title != "咖啡 order" || !d.Date.Equal(time.Date(2024, 3, 4, 9, 0, 0, 0, time.UTC)) {
		t.Errorf("the title is %q and the date %v", d.Title, d.Date)
	}
	contenttest.At(t, d, "From: Café <cafe@example.org>", "headers")
	contenttest.At(t, d, "Two sacks", "body, line 2")
}

func TestMessagesAsPeopleSaveThem(t *testing.T) {
	clean := sender + "Subject: Café\n" + multipart("mixed", "\nMeet at the café.", "Content-Disposition: attachment; filename=a.txt\n\nMenu")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := eml(t, clean)
	contenttest.At(t, want, "Meet at the café.", "body, line 1")
	for name, source := range map[string]string{
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"mixed line ends": strings.Replace(clean, "\n", "\r\n", 8), "no last line end": strings.TrimSpace(clean),
		"byte order mark": "\ufeff" + clean, "UTF-16": utf16, "empty lines first": "\n\n" + clean,
		"from a mailbox": "From stores@example.org Mon Mar  4 10:00:00 2024\n" + clean,
		"a lost indent":  "Received: by one\nand by another\n" + clean,
	} {
		if d := eml(t, source); d.Text != want.Text || d.Title != "Café" {
			t.Errorf("%s: got %q, titled %q", name, d.Text, d.Title)
		}
	}
}

func TestBodies(t *testing.T) {
	const plain, html = "Content-Type: text/plain\n\n", "Content-Type: text/html\n\n"
	for _, c := range [][2]string{
		{"Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: Quoted-Printable\n\nca=\nf=E9 =80", "café €"},
		{"Content-Type: text/plain; charset=GB2312\nContent-Transfer-Encoding: base64\n\nv6e3\nyA==\n", "咖啡"},
		{"Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$B%+%U%'\x1b(B", "カフェ"},
		{"Content-Type: text/plain; charset=us-ascii\n\ncafé", "café"},
		{"Content-Type: text/plain; format=flowed\n\none \nline\n> quoted \n> too\n-- \nStores", "one line\n> quoted too\n-- \nStores"},
		{"Content-Type: text/html; charset=latin1\n\n<meta charset=gbk><p>caf\xe9", "café"},
		{html + "<meta charset=latin1><style>p{}</style><p>caf\xe9", "café"},
		{multipart("alternative", plain+"Two *sacks*.", html+"Two <b>sacks</b>."), "Two *sacks*."},
		{multipart("alternative", plain, html+"Two sacks."), "Two sacks."},
		{multipart("alternative", plain+"View this as HTML.", multipart("related", html+"Two sacks.")), "Two sacks."},
		{multipart("mixed", plain+"One.", plain+"Two."), "One.\n\nTwo."},
		{multipart("signed", plain+"Signed.", "Content-Type: application/pgp-signature\n\nAAAA"), "Signed."},
	} {
		if got := strings.TrimSpace(strings.TrimPrefix(eml(t, sender+c[0]).Text, sender)); got != c[1] {
			t.Errorf("%q\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestAnUndeclaredEncodingIsNotGuessed(t *testing.T) {
	src := contenttest.Source("a.eml", []byte("Subject: caf\xe9\n\nth\xe9\n"))
	contenttest.Refused(t, ReadEML, src.Name, src.Data, content.BadEncoding)
	src.Encoding = "windows-1252"
	r := contenttest.Read(t, ReadEML, src)
	if len(r.Problems) > 0 || r.Encoding != src.Encoding || r.Documents[0].Text != "Subject: café\n\nthé\n\n" {
		t.Errorf("got %+v", r)
	}
}

func TestMessagesThatCannotBeReadWhole(t *testing.T) {
	deep := "\ntext"
	for i := range maxDepth + 1 {
		deep = multipart("x"+strings.Repeat("y", i), deep)
	}
	for name, c := range map[string]struct {
		source string
		want   content.Reason
	}{
		"no mail":    {"Dear all,\nhello.", content.Damaged},
		"PGP":        {sender + multipart("encrypted", "\nVersion: 1"), content.Locked},
		"inline PGP": {sender + "\n-----BEGIN PGP MESSAGE-----\nAAAA", content.Locked},
		"S/MIME":     {sender + "Content-Type: application/pkcs7-mime\n\nAAAA", content.Locked},
		"deep":       {sender + deep, content.TooLarge},
		"many parts": {sender + multipart("mixed", slices.Repeat([]string{"\nx"}, maxParts+10)...), content.TooLarge},
	} {
		contenttest.Refused(t, ReadEML, name, []byte(c.source), c.want)
	}
	for _, source := range []string{strings.TrimSuffix(multipart("mixed", "\nkept"), "--mixed--\n"), "Content-Type: multipart/mixed; boundary=b\n\nkept"} {
		r := contenttest.Read(t, ReadEML, contenttest.Source("a.eml", []byte(source)))
		if len(r.Problems) != 1 || r.Problems[0].Reason != content.Damaged || !strings.Contains(r.Documents[0].Text, "kept") {
			t.Errorf("%q gave %+v", source, r)
		}
	}
}
