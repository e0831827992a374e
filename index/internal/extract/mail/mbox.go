package mail

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// ReadMbox reads a mailbox as one document for each message that is not deleted.
func ReadMbox(ctx context.Context, src content.Source) content.Result {
	if isTrash(src.Name) {
		return (&content.Problem{Reason: content.Unsupported, Cause: "it holds deleted mail", Remedy: "move what still stands to another folder, or leave it out with --exclude"}).Result()
	}
	var all content.Result
	var problems content.Problems
	ids, size := idSet{}, 0
	entries := split(withLineFeeds(src.Data))
	for i, e := range entries {
		name := fmt.Sprintf("message %d", i+1)
		if size > content.MaxText {
			all.Problems = append(all.Problems, *content.Over("%d MiB of text, so %s and those after it were not read", content.MaxText>>20, name))
			break
		}
		if isDeleted(e.data) {
			continue
		}
		one := src
		one.Step = func(int, int) { src.Step(i, len(entries)) }
		r, err := readMessage(ctx, one, unescape(e.data))
		if err != nil && len(entries) == 1 {
			return content.Broken("mbox", errors.New("it holds no message")).Result()
		} else if err != nil {
			r.Problems = []content.Problem{{Reason: content.BadRecord, Cause: err.Error(), Remedy: "mend or remove it, or export the mailbox again"}}
		}
		problems.Add(fmt.Sprintf("%s (line %d)", name, e.line), r.Problems...)
		for _, d := range r.Documents {
			d.ID, d.Line = ids.next(d, e.data), e.line
			size += len(d.Text)
			for j, m := range d.Marks {
				d.Marks[j].Place = strings.TrimSuffix(name+", "+m.Place, ", ")
			}
			all.Documents = append(all.Documents, d)
		}
		all.OCRPages += r.OCRPages
		all.Encoding = cmp.Or(all.Encoding, r.Encoding)
		src.Step(i+1, len(entries))
	}
	all.Problems = append(problems.List(), all.Problems...)
	return all
}

// An idSet counts how often each ID was wanted.
type idSet map[string]int

// next returns an ID that does not change when other messages come and go: the
// Message-ID, or else a digest. Copies are numbered.
func (s idSet) next(d content.Document, data []byte) string {
	id := ""
	if values := d.Fields["message-id"]; len(values) > 0 {
		// With no space in it, an ID cannot be taken for a copy's.
		id = strings.Trim(strings.ReplaceAll(values[len(values)-1], " ", ""), "<>")
	}
	if id == "" {
		sum := sha256.Sum256(bytes.Join(bytes.Fields(data), nil)) // whatever its line ends
		id = fmt.Sprintf("%x", sum[:8])
	}
	if s[id]++; s[id] > 1 {
		return fmt.Sprintf("%s (%d)", id, s[id])
	}
	return id
}

// An entry is a message in a mailbox.
type entry struct {
	line int    // of its separator
	data []byte // after its separator
}

var (
	// separator is "From", a sender and a time, as in "From a@b.example Mon Jan  2 15:04:05 2006".
	separator = regexp.MustCompile(`^From (?:\S+(?: at \S+)?|".*"\S*)? +[A-Z][a-z]{2},? +(?:[A-Z][a-z]{2} +\d+|\d+ [A-Z][a-z]{2} \d{4}) +\d+:\d\d(?::\d\d)?(?: +(?:[+-]?\d{4}|[A-Z]{1,5})){0,3}\s*$`)
	// usualHeader tells a separator of another form from a sentence.
	usualHeader = regexp.MustCompile(`(?i)^(?:return-path|received|delivered-to|message-id|mime-version|x-[\w-]+):|^from:.*@`)
	escaped     = regexp.MustCompile(`(?m)^>(>*From )`)
)

func split(data []byte) (entries []entry) {
	at, start, n, first, afterEmpty := 0, 0, 0, 0, true
	end := func() {
		if first > 0 || len(bytes.TrimSpace(data[start:at])) > 0 {
			entries = append(entries, entry{max(first, 1), data[start:at]})
		}
	}
	for line := range bytes.Lines(data) {
		n++
		if rest := data[at+len(line):]; bytes.HasPrefix(line, []byte("From ")) {
			next, _, _ := bytes.Cut(rest, []byte("\n"))
			if n == 1 || separator.Match(line) && (afterEmpty || headerLine.Match(next)) || afterEmpty && usualHeader.Match(next) {
				end()
				start, first = at+len(line), n
			}
		}
		at, afterEmpty = at+len(line), len(bytes.TrimSpace(line)) == 0
	}
	end()
	return entries
}

// unescape takes away the ">" that a mailbox puts before a line which begins with "From ".
func unescape(data []byte) []byte {
	if !bytes.Contains(data, []byte(">From ")) {
		return data
	}
	return escaped.ReplaceAll(data, []byte("$1"))
}
