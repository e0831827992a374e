package plain

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// maxBadLines is how many bad lines of one file are named.
const maxBadLines = 20

// readCorpus reads one document from each line that is not blank.
func readCorpus(text string) content.Result {
	var r content.Result
	lineOf := map[string]int{}
	n, bad := 0, 0
	for line := range strings.Lines(text) {
		if n++; strings.TrimSpace(line) == "" {
			continue
		}
		doc, err := readRecord(line, n)
		if first, taken := lineOf[doc.ID]; err == nil && taken {
			err = fmt.Errorf("its id %.80q is already used on line %d", doc.ID, first)
		}
		if err == nil {
			lineOf[doc.ID] = n
			r.Documents = append(r.Documents, doc)
		} else if bad++; bad <= maxBadLines {
			r.Problems = append(r.Problems, content.Problem{Reason: content.BadRecord, Cause: fmt.Sprintf("line %d: %v", n, err),
				Remedy: `write each line as {"id": "…", "title": "…", "text": "…"}, with an id of its own`})
		}
	}
	if bad > maxBadLines {
		r.Problems = append(r.Problems, content.Problem{Reason: content.BadRecord, Cause: fmt.Sprintf("%d more lines are bad", bad-maxBadLines),
			Remedy: "mend those above and run `gloss sync` to see them"})
	}
	return r
}

func readRecord(line string, n int) (content.Document, error) {
	var rec struct {
		ID                    recordID
		AltID                 recordID `json:"_id"`
		Title, Text, Contents string
	}
	if err := json.Unmarshal([]byte(line), &rec); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s is a JSON %s", cmp.Or(strings.ToLower(wrong.Field), "it"), wrong.Value)
		}
		return content.Document{}, err
	}
	text := cmp.Or(rec.Text, rec.Contents)
	if first, rest, ok := strings.Cut(text, "\n"); ok && rec.Text == "" && rec.Title == "" && len(first) <= content.MaxHeading {
		rec.Title, text = strings.TrimSpace(first), rest
		if t := rec.Title; len(t) > 1 && t[0] == '"' && t[len(t)-1] == '"' {
			rec.Title = t[1 : len(t)-1]
		}
	}
	title := content.OneLine(content.Tidy(rec.Title))
	if text = content.Tidy(text); strings.TrimSpace(text) == "" {
		text = title
	}
	if text == "" {
		return content.Document{}, errors.New(`it has no "text" or "contents"`)
	}
	id := cmp.Or(string(rec.ID), string(rec.AltID), fmt.Sprintf("line-%d", n))
	d := content.Document{ID: id, Line: n, Title: title, Text: text, Sections: []content.Section{{End: len(text)}}}

	var fields map[string]any
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.UseNumber()
	err := decoder.Decode(&fields)
	maps.DeleteFunc(fields, func(key string, _ any) bool {
		return slices.Contains([]string{"text", "contents"}, strings.ToLower(key))
	})
	setFields(&d, fields)
	return d, err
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
