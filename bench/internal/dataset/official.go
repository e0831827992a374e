package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// official matches the start of HotpotQA's one array, or of SQuAD's one object.
var official = regexp.MustCompile(`^\s*(?:\[|\{\s*(?:"version"\s*:\s*"[^"]*"\s*,\s*)?"data"\s*:\s*\[)`)

// readOfficial reads the array's records one by one, so that an error can name a line.
func readOfficial(path, content string) (questions []Question, _ error) {
	fail := func(offset int, err error) ([]Question, error) {
		return nil, fmt.Errorf("%s, line %d: %w", path, 1+strings.Count(content[:offset], "\n"), err)
	}
	if err := json.Unmarshal([]byte(content), new(json.RawMessage)); err != nil {
		syntax, _ := errors.AsType[*json.SyntaxError](err)
		return fail(int(syntax.Offset)-1, err)
	}
	opening, read := official.FindString(content), squadArticle
	if !strings.Contains(opening, "{") {
		read = hotpotQuestion
	}
	start, seen := len(opening)-1, map[string]bool{}
	decoder := json.NewDecoder(strings.NewReader(content[start:]))
	for decoder.Token(); decoder.More(); {
		var record json.RawMessage
		decoder.Decode(&record) // it is well formed
		offset := start + int(decoder.InputOffset()) - len(record)
		found, err := read(record)
		if err != nil {
			return fail(offset, err)
		}
		for _, q := range found {
			if strings.TrimSpace(q.Text) == "" || q.ID == "" || seen[q.ID] {
				return fail(offset, fmt.Errorf("the record with the id %q needs a question, and an id of its own", q.ID))
			}
			questions, seen[q.ID] = append(questions, q), true
		}
	}
	return questions, nil
}

func hotpotQuestion(data []byte) ([]Question, error) {
	var record struct {
		ID               name `json:"_id"`
		Question, Answer name
		Facts            [][2]name `json:"supporting_facts"`
		Context          [][2]json.RawMessage
	}
	if err := json.Unmarshal(data, &record); err != nil {
		return nil, err
	} else if record.Answer == "" {
		return nil, errors.New(`expected HotpotQA's "_id", "question" and "answer"; its test set has no answers to score`)
	}
	q := Question{ID: string(record.ID), Text: string(record.Question), Answers: []string{string(record.Answer)}, Relevant: map[string]int{}, ByTitle: true}
	for _, fact := range record.Facts {
		q.Relevant[string(fact[0])] = 1
	}
	for _, pair := range record.Context {
		var title string
		var sentences []string // each brings its own leading space
		if errors.Join(json.Unmarshal(pair[0], &title), json.Unmarshal(pair[1], &sentences)) != nil {
			return nil, errors.New(`expected a title and a list of sentences in each item of "context"`)
		}
		q.Context, q.Paragraphs = append(q.Context, title), append(q.Paragraphs, Paragraph{title, title, strings.Join(sentences, "")})
	}
	return []Question{q}, nil
}

func squadArticle(data []byte) (questions []Question, _ error) {
	var article struct {
		Title      string
		Paragraphs []struct {
			Context string
			QAs     []struct {
				ID, Question name
				Answers      []struct{ Text string }
			}
		}
	}
	if err := json.Unmarshal(data, &article); err != nil {
		return nil, err
	}
	title := strings.ReplaceAll(article.Title, "_", " ")
	for _, p := range article.Paragraphs {
		for _, qa := range p.QAs {
			id := string(p.QAs[0].ID) // a paragraph has none of its own
			q := Question{ID: string(qa.ID), Text: string(qa.Question), Relevant: map[string]int{title: 1}, ByTitle: true, Context: []string{id}, Paragraphs: []Paragraph{{id, title, p.Context}}}
			for _, answer := range qa.Answers {
				if !slices.Contains(q.Answers, answer.Text) {
					q.Answers = append(q.Answers, answer.Text)
				}
			}
			questions = append(questions, q)
		}
	}
	return questions, nil
}
