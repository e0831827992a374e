package state

import (
	"os"
	"slices"
	"strings"
)

// An Erasure is what is leaving an index.
type Erasure interface {
	// Now returns the path that a file has now: its own, another if it has moved, or "" if it has left.
	Now(path string) string
	// Blanker returns a function that, in any of some texts, blanks the words that only the erased text had.
	Blanker(texts []string) (func(string) string, error)
}

// Erase takes what is leaving an index out of its state, and returns how many corrections went.
//
// What was asked by a request that cited a file that has left goes from the audit log, with any
// correction of that question. So does a correction whose right answer has a word that only the erased text had.
// Everywhere else such words are blanked.
func (f Folder) Erase(e Erasure) (corrections int, _ error) {
	if _, err := os.Stat(string(f)); err != nil {
		return 0, nil
	}
	err := f.locked(func() error {
		logs, err := f.readLogs()
		if err != nil {
			return err
		}
		var all []*line
		var texts []string
		for _, log := range logs {
			all = append(all, log.lines...)
		}
		for _, l := range all {
			texts = append(texts, l.texts()...)
		}
		blank, err := e.Blanker(texts)
		if err != nil {
			return err
		}
		erased := map[string]bool{} // questions
		for _, l := range all {
			l.follow(e, erased)
		}
		for _, l := range all {
			if l.correctsErased(erased, blank) {
				l.gone = true
				corrections++
			} else if slices.ContainsFunc(l.strings("asked"), func(s string) bool { return erased[strings.TrimSpace(s)] }) {
				l.dropAsked()
			}
			l.blank(blank)
		}
		// The audit log tells which corrections go, so a kill must not find it erased first.
		for _, log := range slices.Backward(logs) {
			if err := f.writeLog(log); err != nil {
				return err
			}
		}
		return os.RemoveAll(f.Path(Evaluations))
	})
	return corrections, err
}

// follow follows the files that an Entry names. If one has left, it adds the questions to erased.
func (l *line) follow(e Erasure, erased map[string]bool) {
	asked, left := l.strings("asked"), false
	moved := func(name string) string {
		for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '#') { // a record is path#id
			if now := e.Now(name[:end]); now == "" {
				left = true
				return "…"
			} else if now != name[:end] {
				return now + name[end:]
			}
		}
		return name
	}
	l.replace("cited", moved)
	if l.replace("asked", moved); left {
		for _, question := range asked {
			erased[strings.TrimSpace(question)] = true
		}
		l.dropAsked()
	}
}

func (l *line) dropAsked() {
	delete(l.fields, "asked")
	l.fields["erased"], l.changed = true, true
}

func (l *line) correctsErased(erased map[string]bool, blank func(string) string) bool {
	return slices.ContainsFunc(l.strings("question"), func(s string) bool { return erased[s] }) ||
		slices.ContainsFunc(l.strings("golden_answers"), func(s string) bool { return blank(s) != s })
}
