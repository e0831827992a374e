package server

import (
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/state"
)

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

func (c *call) correct(in correction) (result correctionResult, _ error) {
	c.asked(in.Question)
	if err := (engine.AskRequest{Question: in.Question}).Validate(); err != nil {
		return result, err
	} else if utf8.RuneCountInString(in.Right) > engine.MaxQuestion {
		return result, refuse(http.StatusRequestEntityTooLarge, "the right answer is over the limit of %d characters", engine.MaxQuestion)
	}
	saved := state.Correction{Question: strings.TrimSpace(in.Question), Golden: []string{}, Wrong: fmt.Sprintf("%.*s", engine.MaxQuestion, in.Wrong), By: c.caller.Name}
	if right := strings.TrimSpace(in.Right); right != "" {
		saved.Golden = []string{right}
	}
	if c.caller.Owner() {
		result.File = c.keys.Path(state.CorrectionsFile)
	}
	return result, c.keys.Correct(saved)
}
