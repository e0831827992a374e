package state

import (
	"encoding/json"
	"errors"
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
	// Erased says that what was asked has been erased, with a file that it was about.
	Erased bool `json:"erased,omitempty"`
}

// Audit is a log of requests, in two files of a fixed size at most. It is safe for concurrent use.
type Audit struct {
	folder Folder
	file   *lumberjack.Logger
}

// OpenAudit returns the audit log, whose files hold some megabytes each.
func (f Folder) OpenAudit(megabytes int) (*Audit, error) {
	a := &Audit{f, &lumberjack.Logger{Filename: f.Path("audit.jsonl"), MaxSize: megabytes, MaxBackups: 1}}
	if err := f.locked(func() error { return a.write(nil) }); err != nil {
		return nil, fmt.Errorf("the audit log cannot be written: %w; set GLOSS_STATE to a folder that can be", err)
	}
	return a, nil
}

// write keeps no file open, since Erase replaces them.
func (a *Audit) write(line []byte) error {
	_, err := a.file.Write(line)
	return errors.Join(err, a.file.Close())
}

// Record appends the entry that it is given. No Erase runs between the two.
func (a *Audit) Record(entry func() Entry) error {
	return a.folder.locked(func() error {
		line, err := json.Marshal(entry().cut())
		if err != nil {
			return err
		}
		return a.write(append(line, '\n'))
	})
}

func (e Entry) cut() Entry {
	cited := slices.Compact(slices.Sorted(slices.Values(e.Cited)))
	e.Omitted = max(len(e.Asked)-maxAsked, 0) + max(len(cited)-maxCited, 0)
	e.Asked, e.Cited = slices.Clone(e.Asked[:min(len(e.Asked), maxAsked)]), cited[:min(len(cited), maxCited)]
	for i, asked := range e.Asked {
		e.Asked[i] = fmt.Sprintf("%.*s", maxAskedRunes, asked)
	}
	return e
}
