package state

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/gloss/gloss/internal/private"
)

// A log is a file of JSON lines, read whole so that they can be changed.
type log struct {
	name  string
	lines []*line
}

// A line of a log is written again only if it changes, and then keeps any fields that a person added.
type line struct {
	raw           string
	fields        map[string]any // nil if it is no JSON object
	changed, gone bool
}

// readLogs returns the audit logs, and then the corrections.
func (f Folder) readLogs() (logs []log, _ error) {
	entries, err := os.ReadDir(string(f))
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if audit, _ := filepath.Match("audit*.jsonl", entry.Name()); audit {
			names = append(names, entry.Name())
		}
	}
	for _, name := range append(names, CorrectionsFile) {
		private.Sweep(f.Path(name))
		data, err := f.Read(name)
		if err != nil {
			return nil, err
		}
		read := log{name: name}
		for raw := range bytes.Lines(data) {
			l := &line{raw: string(raw)}
			json.Unmarshal(bytes.TrimPrefix(raw, []byte("\ufeff")), &l.fields)
			read.lines = append(read.lines, l)
		}
		logs = append(logs, read)
	}
	return logs, nil
}

func (f Folder) writeLog(log log) error {
	if !slices.ContainsFunc(log.lines, func(l *line) bool { return l.changed || l.gone }) {
		return nil
	}
	var out bytes.Buffer
	for _, l := range log.lines {
		if l.gone {
			continue
		} else if !l.changed || l.fields == nil {
			out.WriteString(l.raw)
		} else if err := json.NewEncoder(&out).Encode(l.fields); err != nil {
			return err
		}
	}
	return private.WriteFile(f.Path(log.name), out.Bytes())
}

// wordFields are those of an Entry and of a Correction that hold people's and documents' words.
var wordFields = []string{"asked", "question", "golden_answers", "wrong_answer"}

// replace puts change's result in place of each string of a field.
func (l *line) replace(field string, change func(string) string) {
	one := func(v any) any {
		if s, ok := v.(string); ok {
			v = change(s)
			l.changed = l.changed || v != s
		}
		return v
	}
	if list, ok := l.fields[field].([]any); ok {
		for i, v := range list {
			list[i] = one(v)
		}
	} else if v, ok := l.fields[field]; ok {
		l.fields[field] = one(v)
	}
}

func (l *line) strings(field string) (all []string) {
	l.replace(field, func(s string) string {
		all = append(all, s)
		return s
	})
	return all
}

func (l *line) texts() (all []string) {
	l.blank(func(s string) string {
		all = append(all, s)
		return s
	})
	return all
}

func (l *line) blank(blank func(string) string) {
	if l.fields == nil {
		blanked := blank(l.raw)
		l.raw, l.changed = blanked, blanked != l.raw
	}
	for _, field := range wordFields {
		l.replace(field, blank)
	}
}
