package bench

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/gloss/gloss/engine"
)

// Settings decide an evaluation's results. A run resumes only with the same ones.
type Settings struct {
	// Questions is the file. Eval sets its hash, the Index and the Setup.
	Questions     string `json:"questions"`
	QuestionsHash string `json:"questions_hash"`
	Index         string `json:"index"`
	engine.Setup
	// These are as in an engine.AskRequest.
	Strategy string        `json:"strategy"`
	Effort   string        `json:"effort"`
	Scaling  string        `json:"scaling"`
	Expand   string        `json:"expand"`
	Without  []string      `json:"without"`
	Seed     uint32        `json:"seed"`
	NoReuse  bool          `json:"no_reuse"`
	Budget   time.Duration `json:"budget_ns,omitzero"`
	// Retrieval only ranks passages: as the strategy does, or as Search does if Mode or
	// Rerank is set.
	Retrieval bool   `json:"retrieval"`
	Mode      string `json:"mode"`
	Rerank    bool   `json:"rerank"`
	// OwnContext lets each question see only the documents that came with it.
	OwnContext bool  `json:"own_context"`
	Shard      Shard `json:"shard,omitzero"`
}

// Ask returns the request that the settings make of a question.
func (s Settings) Ask(question string) engine.AskRequest {
	return engine.AskRequest{Question: question, Strategy: s.Strategy, Effort: s.Effort, Scaling: s.Scaling, Expand: s.Expand, Without: s.Without, Seed: s.Seed, NoReuse: s.NoReuse, Budget: s.Budget}
}

// Shard is every Of'th question. The zero value is all of them.
type Shard struct {
	Index int `json:"index"` // from 0
	Of    int `json:"of"`
}

// ParseShard reads I/N. N/N is 0/N, so that a job array may count from 0 or from 1.
func ParseShard(s string) (Shard, error) {
	before, after, _ := strings.Cut(s, "/")
	i, err := strconv.Atoi(before)
	n, _ := strconv.Atoi(after)
	if err != nil || n < 1 || i < 0 || i > n {
		return Shard{}, errors.New("write it as I/N, with I from 1 to N")
	}
	return Shard{i % n, n}, nil
}

func (s Shard) holds(question int) bool { return s.Of == 0 || question%s.Of == s.Index }
