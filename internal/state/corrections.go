package state

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// CorrectionsFile is a file of questions for `gloss eval`. People may edit it.
const CorrectionsFile = "questions.jsonl"

// A Correction is the right answer to a question that was answered wrongly.
type Correction struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Golden   []string `json:"golden_answers"`
	Wrong    string   `json:"wrong_answer"`
	By       string   `json:"by,omitempty"`
}

// Correct adds a correction, in place of the same person's last for that question. It sets the ID.
func (f Folder) Correct(c Correction) error {
	c.ID = fmt.Sprintf("%.8x", sha256.Sum256([]byte(c.By+"\n"+c.Question)))
	return f.Update(CorrectionsFile, func(old []byte) ([]byte, error) {
		var kept bytes.Buffer
		for earlier := range bytes.Lines(old) {
			var other struct{ ID string }
			if json.Unmarshal(earlier, &other); other.ID != c.ID {
				fmt.Fprintf(&kept, "%s\n", bytes.TrimSpace(earlier))
			}
		}
		err := json.NewEncoder(&kept).Encode(c)
		return kept.Bytes(), err
	})
}
