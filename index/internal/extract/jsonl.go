package extract

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const (
	// maxBadLines is how many bad lines of one file are named.
	maxBadLines  = 20
	recordRemedy = `write each line as {"id": "…", "title": "…", "text": "…"} and add the file again`
)

// readCorpus reads one document from each line that is not blank.
func readCorpus(ctx context.Context, text string) Result {
	var r Result
	lineOf := map[string]int{}
	n, bad := 0, 0
	for line := range strings.Lines(text) {
		if ctx.Err() != nil {
			break
		}
		n++
		if strings.TrimSpace(line) == "" {
			continue
		}
		doc, err := readRecord(line, n)
		if first, taken := lineOf[doc.ID]; err == nil && taken {
			err = fmt.Errorf("its id %.80q is already used on line %d; give each record its own id", doc.ID, first)
		}
		if err == nil {
			lineOf[doc.ID] = n
			r.Documents = append(r.Documents, doc)
		} else if bad++; bad <= maxBadLines {
			r.Problems = append(r.Problems, Problem{BadRecord, fmt.Sprintf("line %d: %v", n, err)})
		}
	}
	if bad > maxBadLines {
		r.Problems = append(r.Problems, Problem{BadRecord, fmt.Sprintf("%d more bad lines; mend those above and add the file again to see them", bad-maxBadLines)})
	}
	return r
}

func readRecord(line string, n int) (Document, error) {
	var rec struct {
		ID                    recordID
		AltID                 recordID `json:"_id"`
		Title, Text, Contents string
	}
	if err := json.Unmarshal([]byte(line), &rec); err != nil {
		var wrong *json.UnmarshalTypeError
		if errors.As(err, &wrong) {
			err = fmt.Errorf("%s is a JSON %s", cmp.Or(strings.ToLower(wrong.Field), "it"), wrong.Value)
		}
		return Document{}, fmt.Errorf("%w; %s", err, recordRemedy)
	}
	text := cmp.Or(rec.Text, rec.Contents)
	if first, rest, ok := strings.Cut(text, "\n"); ok && rec.Text == "" && rec.Title == "" && len(first) <= maxHeading {
		rec.Title, text = strings.TrimSpace(first), rest
		if t := rec.Title; len(t) > 1 && t[0] == '"' && t[len(t)-1] == '"' {
			rec.Title = t[1 : len(t)-1]
		}
	}
	title := oneLine(tidy.Replace(rec.Title))
	if text = tidy.Replace(text); strings.TrimSpace(text) == "" {
		text = title
	}
	if text == "" {
		return Document{}, errors.New(`it has no "text" or "contents"; ` + recordRemedy)
	}
	id := cmp.Or(string(rec.ID), string(rec.AltID), fmt.Sprintf("line-%d", n))
	return Document{ID: id, Line: n, Title: title, Text: text, Sections: []Section{{End: len(text)}}}, nil
}

// A recordID is a JSON string, or any other value as it was written.
type recordID string

func (id *recordID) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(id))
	}
	*id = recordID(data)
	return nil
}
