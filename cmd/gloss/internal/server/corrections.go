package server

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/gloss/gloss/engine"
)

const correctionsFile = "questions.jsonl"

type correction struct {
	Question string `json:"question" jsonschema:"required"`
	// Right is the right answer. It is empty if the documents hold none.
	Right string `json:"right"`
	Wrong string `json:"wrong"`
}

type correctionResult struct {
	// File is the questions file. Only the owner is told.
	File string `json:"file,omitempty"`
}

// correct adds a line to the questions file, in place of the same caller's last for that question.
func (c *call) correct(in correction) (result correctionResult, _ error) {
	c.asked(in.Question)
	if err := (engine.AskRequest{Question: in.Question}).Validate(); err != nil {
		return result, err
	} else if utf8.RuneCountInString(in.Right) > engine.MaxQuestion {
		return result, refuse(http.StatusRequestEntityTooLarge, "the right answer is over the limit of %d characters", engine.MaxQuestion)
	}
	line := struct {
		ID       string   `json:"id"`
		Question string   `json:"question"`
		Golden   []string `json:"golden_answers"`
		Wrong    string   `json:"wrong_answer"`
		By       string   `json:"by,omitempty"`
	}{Question: strings.TrimSpace(in.Question), Golden: []string{}, Wrong: fmt.Sprintf("%.*s", engine.MaxQuestion, in.Wrong), By: c.caller.Name}
	line.ID = fmt.Sprintf("%.8x", sha256.Sum256([]byte(line.By+"\n"+line.Question)))
	if right := strings.TrimSpace(in.Right); right != "" {
		line.Golden = []string{right}
	}
	if c.caller.Owner() {
		result.File = c.state.Path(correctionsFile)
	}
	return result, c.state.Update(correctionsFile, func(old []byte) ([]byte, error) {
		var kept bytes.Buffer
		for earlier := range bytes.Lines(old) {
			var other struct{ ID string }
			if json.Unmarshal(earlier, &other); other.ID != line.ID {
				fmt.Fprintf(&kept, "%s\n", bytes.TrimSpace(earlier))
			}
		}
		err := json.NewEncoder(&kept).Encode(line)
		return kept.Bytes(), err
	})
}
