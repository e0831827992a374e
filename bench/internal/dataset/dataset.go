// Package dataset reads evaluation questions, and scores answers and rankings
// against their labels.
package dataset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// Question is one labelled question.
type Question struct {
	ID   string
	Text string
	// Place counts the file's questions from 1.
	Place int
	// Answers are the right ones. With none, the question has no answer.
	Answers []string
	// Relevant gives the grade of each document that holds evidence, by its id.
	Relevant map[string]int
	// ByTitle says that Relevant has titles in place of ids.
	ByTitle bool
	// Context lists the ids of the documents that came with the question, and Paragraphs
	// has them if the file does.
	Context    []string
	Paragraphs []Paragraph
	// Type is the set's own name for this sort of question.
	Type string
	// Evidence holds the spans of the document that were labelled as the answer.
	Evidence []string
	// Facts are what a longer answer needs, each in its wordings separated by |.
	Facts []string
}

// Paragraph is a line of a corpus.
type Paragraph struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// name is an id or an answer, which files write as a string or a number.
type name string

func (n *name) UnmarshalJSON(data []byte) error {
	var number json.Number
	if !bytes.HasPrefix(data, []byte(`"`)) && json.Unmarshal(data, &number) == nil {
		*n = name(number)
		return nil
	}
	return json.Unmarshal(data, (*string)(n))
}

// Read reads a JSONL file of {id, question, golden_answers, supporting_ids}, as FlashRAG's
// are; BEIR's queries.jsonl, of which it keeps the queries in qrels/test.tsv; or an official
// file of HotpotQA or SQuAD.
func Read(path string) ([]Question, error) {
	content, err := text.ReadFile(path)
	if err != nil {
		return nil, err
	}
	read := readLines
	if official.MatchString(content) {
		read = readOfficial
	}
	questions, err := read(path, content)
	if err == nil && len(questions) == 0 {
		return nil, fmt.Errorf("%s holds no questions", path)
	}
	for i := range questions {
		questions[i].Place = i + 1
	}
	return questions, err
}

func readLines(path, content string) (questions []Question, _ error) {
	lineOf, n, beir := map[string]int{}, 0, false
	for line := range strings.Lines(content) {
		if n++; strings.TrimSpace(line) == "" {
			continue
		}
		var record struct {
			ID, Question, Text name
			BEIRID             name   `json:"_id"`
			Answers            []name `json:"golden_answers"`
			Supporting         []name `json:"supporting_ids"`
			Context            []name `json:"context_ids"`
			Facts              []string
			Type, Evidence     json.RawMessage // other sets use these names for other things
			Metadata           json.RawMessage
		}
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			return nil, fmt.Errorf("%s, line %d: expected one JSON object with question and golden_answers: %w", path, n, err)
		}
		if record.BEIRID != "" && record.Question == "" {
			record.Question, beir = record.Text, true
		}
		q := Question{ID: string(cmp.Or(record.ID, record.BEIRID, name(strconv.Itoa(n)))), Text: string(record.Question), Facts: record.Facts, Relevant: map[string]int{}}
		if strings.TrimSpace(q.Text) == "" {
			return nil, fmt.Errorf("%s, line %d: there is no \"question\"", path, n)
		}
		if first := lineOf[q.ID]; first != 0 {
			return nil, fmt.Errorf("%s, line %d: the id %q is also on line %d", path, n, q.ID, first)
		}
		lineOf[q.ID] = n
		json.Unmarshal(record.Type, &q.Type)
		json.Unmarshal(record.Evidence, &q.Evidence)
		for _, answer := range record.Answers {
			q.Answers = append(q.Answers, string(answer))
		}
		for _, id := range record.Supporting {
			q.Relevant[string(id)] = 1
		}
		// Each of FlashRAG's sets has metadata of its own shape. The multi-hop ones have this.
		var metadata struct {
			Facts struct{ Title []string } `json:"supporting_facts"`
		}
		if json.Unmarshal(record.Metadata, &metadata) == nil && record.Supporting == nil {
			for _, title := range metadata.Facts.Title {
				q.Relevant[title], q.ByTitle = 1, true
			}
		}
		for _, id := range record.Context {
			q.Context = append(q.Context, string(id))
		}
		questions = append(questions, q)
	}
	if beir {
		return judged(questions, filepath.Join(filepath.Dir(path), "qrels", "test.tsv"))
	}
	return questions, nil
}

// judged returns the questions that a BEIR qrels file grades, with their grades.
func judged(questions []Question, path string) (kept []Question, err error) {
	content, err := text.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("BEIR queries need their labels: %w", err)
	} else if err != nil {
		return nil, err
	}
	grades := map[string]map[string]int{}
	for i, line := range strings.Split(strings.TrimSpace(content), "\n")[1:] {
		var query, document string
		var grade int
		if _, err := fmt.Sscan(line, &query, &document, &grade); err != nil {
			return nil, fmt.Errorf("%s, line %d: expected a query id, a document id and a grade", path, i+2)
		}
		if grade > 0 {
			if grades[query] == nil {
				grades[query] = map[string]int{}
			}
			grades[query][document] = grade
		}
	}
	for _, q := range questions {
		if q.Relevant = grades[q.ID]; q.Relevant != nil {
			kept = append(kept, q)
		}
	}
	return kept, nil
}
