// Package answers keeps the CSV file of `gloss ask --each`: a row for each document.
// The file is replaced whole at each change, so a kill never leaves half a row.
package answers

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/gloss/gloss/internal/private"
	"github.com/gloss/gloss/internal/text"
)

// The last three columns tell a later run which rows still hold.
var header = []string{"file", "answer", "verdict", "quote", "place", "id", "rev", "question"}

// The columns that are read back.
const file, verdict, id, rev, question = 0, 2, 5, 6, 7

// unread is the verdict of a file, or a part of one, that the index lacks.
const unread = "unread"

// A Row is the answer from one document.
type Row struct{ File, Answer, Verdict, Quote, Place, ID, Rev string }

// A Sheet is an open file of answers to one question.
type Sheet struct {
	path, question string
	lock           *flock.Flock
	rows           [][]string
}

// Open goes on with a file, or starts one. It refuses to replace anything else.
func Open(path, question string) (_ *Sheet, err error) {
	s := &Sheet{path: path, question: strings.Join(strings.Fields(question), " "), lock: flock.New(path + ".lock")}
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	} else if !locked {
		return nil, fmt.Errorf("another gloss process is writing %s: wait for it, or name another file with -o", path)
	}
	if err = s.load(); err == nil {
		err = s.save()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Sheet) load() error {
	content, err := text.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && content == "" {
		return nil
	} else if err != nil {
		return err
	}
	rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	if err != nil || len(rows) == 0 || !slices.Equal(rows[0], header) {
		return fmt.Errorf("%s does not have the commas and the columns %s that --each writes, so it is left as it is: name another file with -o", s.path, strings.Join(header, ","))
	}
	s.rows = rows[1:]
	for _, row := range s.rows {
		if row[question] != cell(s.question) && strings.Join(row, "") != "" {
			return fmt.Errorf("%s holds answers to another question, %q: name another file with -o", s.path, row[question])
		}
	}
	return nil
}

// Close lets another process open the file.
func (s *Sheet) Close() {
	os.Remove(s.lock.Path())
	s.lock.Close()
}

// Verdict returns that of a document, or "" if it has not been asked in this revision.
func (s *Sheet) Verdict(path, docID, docRev string) string {
	if i := s.find(path, docID); i >= 0 && s.rows[i][rev] == revCell(docRev) {
		return s.rows[i][verdict]
	}
	return ""
}

func (s *Sheet) find(path, docID string) int {
	path, docID = cell(path), cell(docID)
	return slices.IndexFunc(s.rows, func(row []string) bool { return row[file] == path && row[id] == docID && row[verdict] != unread })
}

// Put saves a document's row, in place of any earlier one.
func (s *Sheet) Put(r Row) error {
	if i := s.find(r.File, r.ID); i >= 0 {
		s.rows[i] = s.cells(r)
	} else {
		s.rows = append(s.rows, s.cells(r))
	}
	return s.save()
}

// SetUnread replaces the rows of the files that were not read whole.
func (s *Sheet) SetUnread(rows []Row) error {
	s.rows = slices.DeleteFunc(s.rows, func(row []string) bool { return row[verdict] == unread })
	for _, r := range rows {
		r.Verdict = unread
		s.rows = append(s.rows, s.cells(r))
	}
	return s.save()
}

func (s *Sheet) cells(r Row) []string {
	return []string{cell(r.File), cell(r.Answer), r.Verdict, cell(r.Quote), cell(r.Place), cell(r.ID), revCell(r.Rev), cell(s.question)}
}

// revCell keeps a spreadsheet from taking a hash for a number.
func revCell(hash string) string {
	if hash == "" {
		return ""
	}
	return "r" + hash
}

var formula = regexp.MustCompile(`^[\s\pZ]*[-=+@－＝＋＠]|^[\t\r]`)

// cell puts an apostrophe before what a spreadsheet would take for a formula.
func cell(s string) string {
	if s = strings.ToValidUTF8(s, "\ufffd"); formula.MatchString(s) {
		return "'" + s
	}
	return s
}

// save quotes every cell, so that a spreadsheet that expects semicolons cannot
// start a new cell inside one. Excel needs the byte order mark to read UTF-8.
func (s *Sheet) save() error {
	out := bytes.NewBufferString("\ufeff" + strings.Join(header, ",") + "\r\n")
	for _, row := range s.rows {
		quoted := make([]string, len(row))
		for i, c := range row {
			quoted[i] = `"` + strings.ReplaceAll(c, `"`, `""`) + `"`
		}
		out.WriteString(strings.Join(quoted, ",") + "\r\n")
	}
	return private.WriteFile(s.path, out.Bytes())
}
