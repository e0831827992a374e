package access

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"gopkg.in/natefinch/lumberjack.v2"
)

// An entry is cut to these, so that no request can push the others out of the log.
const (
	maxAsked      = 8
	maxAskedRunes = 4000
	maxCited      = 200
)

// Entry is one request.
type Entry struct {
	Time    time.Time `json:"time"`
	Who     string    `json:"who"`
	Address string    `json:"address"`
	Route   string    `json:"route"`
	Status  int       `json:"status"`
	// Asked holds the question, the queries or the paths, and Cited the documents that were
	// shown, as path or path#id. Omitted counts those of both that the entry had no room for.
	Asked   []string `json:"asked,omitempty"`
	Cited   []string `json:"cited,omitempty"`
	Omitted int      `json:"omitted,omitempty"`
}

// Audit is a log of requests, in two files of a fixed size at most. It is safe for concurrent use.
type Audit struct{ file *lumberjack.Logger }

// OpenAudit returns the state's audit log, whose files hold some megabytes each.
func OpenAudit(s State, megabytes int) (*Audit, error) {
	const name = "audit.jsonl"
	a := &Audit{&lumberjack.Logger{Filename: s.Path(name), MaxSize: megabytes, MaxBackups: 1}}
	if _, err := a.file.Write(nil); err != nil {
		return nil, fmt.Errorf("the audit log cannot be written: %w; set GLOSS_STATE to a folder that can be", err)
	}
	return a, nil
}

// Record appends an entry.
func (a *Audit) Record(e Entry) error {
	cited := slices.Compact(slices.Sorted(slices.Values(e.Cited)))
	e.Omitted = max(len(e.Asked)-maxAsked, 0) + max(len(cited)-maxCited, 0)
	e.Asked, e.Cited = slices.Clone(e.Asked[:min(len(e.Asked), maxAsked)]), cited[:min(len(cited), maxCited)]
	for i, asked := range e.Asked {
		e.Asked[i] = fmt.Sprintf("%.*s", maxAskedRunes, asked)
	}
	return json.NewEncoder(a.file).Encode(e)
}

// Close closes the file.
func (a *Audit) Close() error { return a.file.Close() }
