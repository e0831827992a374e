package mail

import (
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

const from = "From stores@example.org Mon Mar  4 10:00:00 2024\n"

func mailbox(t *testing.T, messages ...string) content.Result {
	t.Helper()
	return contenttest.Read(t, ReadMbox, contenttest.Source("a.mbox", []byte(from+strings.Join(messages, "\n\n"+from)+"\n")))
}

func TestEachMessageIsADocument(t *testing.T) {
	for _, separator := range []string{from, "From - Mon Mar 04 10:00:00 2024\n", "From 17@xxx Mon Mar 04 10:00:00 +0000 2024\n", "From MAILER-DAEMON\n"} {
		for _, end := range []string{"\n", "\r\n"} {
			text := separator + sender + "Subject: One\n\n>From the top.\n\nFrom here on, pay early.\n\n" + separator + sender + "Subject: Two\n\nSecond.\n"
			r := contenttest.Read(t, ReadMbox, contenttest.Source("a.mbox", []byte(strings.ReplaceAll(text, "\n", end))))
			if len(r.Documents) != 2 || len(r.Problems) > 0 || r.Documents[1].Title != "Two" || r.Documents[1].Line != 9 {
				t.Fatalf("%q gave %+v", separator, r)
			}
			contenttest.At(t, r.Documents[0], "\nFrom the top.\n\nFrom here on", "message 1, headers")
			contenttest.At(t, r.Documents[1], "Second", "message 2, body, line 1")
		}
	}
}

func TestIDsAreUniqueAndOutliveOtherMessages(t *testing.T) {
	ids := func(messages ...string) (ids []string) {
		for _, d := range mailbox(t, messages...).Documents {
			ids = append(ids, d.ID)
		}
		return ids
	}
	messages := []string{"Subject: first\n\nx", "Message-ID: <1@example.org>\n\nx", "Message-ID: <1@example.org>\n\ny", "Subject: a\n\nx", "Subject: a\n\nx"}
	all := ids(messages...)
	if unique := slices.Compact(slices.Sorted(slices.Values(all))); len(unique) != len(messages) || all[1] != "1@example.org" {
		t.Fatalf("the IDs are %q", all)
	}
	if crlf := ids("Subject: first\r\n\r\nx"); crlf[0] != all[0] {
		t.Errorf("other line ends turn the ID %q into %q", all[0], crlf[0])
	}
	if later := ids(append(messages[1:], "Subject: new\n\nx")...); !slices.Equal(later[:4], all[1:]) {
		t.Errorf("the IDs %q became %q", all[1:], later[:4])
	}
}

func TestABadMessageLosesNoOther(t *testing.T) {
	r := mailbox(t, "Subject: One\n\nx", "\x00\x01 rubbish", "Subject: Cut\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nx", "Subject: Last\n\nx")
	if len(r.Documents) != 3 || r.Documents[2].Title != "Last" || len(r.Problems) != 2 ||
		!strings.HasPrefix(r.Problems[0].Cause, "message 2 (line 6): ") || !strings.HasPrefix(r.Problems[1].Cause, "message 3 ") {
		t.Errorf("got %+v", r)
	}
	contenttest.Refused(t, ReadMbox, "a.mbox", []byte("Only some notes.\n"), content.Damaged)
}

func TestManyLikeProblemsAreCounted(t *testing.T) {
	const maxNamed = 20
	r := mailbox(t, slices.Repeat([]string{"Subject: a\n\ncaf\xe9"}, maxNamed+5)...)
	if len(r.Problems) != maxNamed+1 || !strings.HasPrefix(r.Problems[maxNamed].Cause, "5 more") {
		t.Errorf("got %+v", r.Problems)
	}
}

func FuzzMail(f *testing.F) {
	f.Add(from + "To: a <a@example.org>\nSubject: =?x?q?a?=\nContent-Type: text/plain; format=flowed; delsp=yes\n\n> a \nb\n\n" + from + "Message-ID: <1>\n\n>From x")
	f.Add(sender + multipart("mixed", multipart("alternative", "\na", "Content-Type: text/html\n\n<h1>a</h1>b"),
		"Content-Disposition: attachment; filename*0*=gbk''%BF; filename*1=a\nContent-Transfer-Encoding: base64\n\nYQ=="))
	f.Fuzz(func(t *testing.T, text string) {
		src := contenttest.Source("a", []byte(text))
		contenttest.Read(t, ReadEML, src)
		seen := map[string]bool{"": true}
		for _, d := range contenttest.Read(t, ReadMbox, src).Documents {
			if seen[d.ID] {
				t.Errorf("the ID %q is empty or taken", d.ID)
			}
			seen[d.ID] = true
		}
	})
}
