package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"
)

// SetScrubDue records whether words that were removed may still be on the disk.
func (t *Tx) SetScrubDue(due bool) error { return t.exec("UPDATE state SET scrub = ?", due) }

// noteErased keeps the words of the documents that are about to go.
func (t *Tx) noteErased(where string, id int64) error {
	return errors.Join(t.SetScrubDue(true), t.exec(`INSERT INTO erased
		SELECT '', '', concat_ws(char(10), title, record, (SELECT group_concat(atom, char(10)) FROM json_tree(iif(json_valid(fields), fields, '0'))), text)
		FROM documents WHERE `+where, id))
}

// NoteGone records that a file has left the index, and where to if it only moved.
func (t *Tx) NoteGone(path, movedTo string) error {
	return t.exec("INSERT INTO erased VALUES (?, ?, '')", path, movedTo)
}

// Gone returns what NoteGone has recorded since the last Scrub.
func (t *Tx) Gone() (map[string]string, error) {
	var path, movedTo string
	gone := map[string]string{}
	return gone, t.each("SELECT path, moved_to FROM erased WHERE path != '' ORDER BY rowid", nil, []any{&path, &movedTo}, func() error {
		gone[path] = movedTo
		return nil
	})
}

// EachErased calls use with the text of each document that has gone since the last Scrub.
func (t *Tx) EachErased(use func(text string)) error {
	var text string
	return t.each("SELECT text FROM erased WHERE path = ''", nil, []any{&text}, func() error {
		use(text)
		return nil
	})
}

// Scrub leaves no trace of deleted rows in the database or its log. It waits for
// readers of earlier snapshots.
func (s *Store) Scrub(ctx context.Context) error {
	var free, pages int
	err := s.Write(ctx, func(t *Tx) error {
		if err := errors.Join(t.PruneVectors(), t.exec("DELETE FROM erased WHERE true")); err != nil {
			return err
		}
		return errors.Join(t.clearGaps(), t.one("SELECT * FROM pragma_freelist_count, pragma_page_count", nil, &free, &pages))
	})
	if err != nil {
		return err
	}
	if free > pages/4 {
		s.db.ExecContext(ctx, "VACUUM") // it only gives room back, and needs some itself
	}
	for {
		var busy, pages, moved int
		if err := s.db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved); err != nil || busy == 0 {
			return s.explain(err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// clearGaps zeroes the unused middle of each B-tree page. secure_delete zeroes a row where
// it is, but a row that was once moved between pages can have left a copy there. VACUUM would
// do too, but writes the whole database twice.
func (t *Tx) clearGaps() error {
	var number int64
	var page []byte
	const read = "SELECT pageno, data FROM dbstat CROSS JOIN sqlite_dbpage ON pgno = pageno WHERE pagetype IN ('leaf', 'internal')"
	var soiled []int64
	err := t.each(read, nil, []any{&number, &page}, func() error {
		for _, b := range gapOf(number, page) {
			if b != 0 {
				soiled = append(soiled, number)
				break
			}
		}
		return nil
	})
	for _, number := range soiled {
		if err == nil {
			err = t.one("SELECT data FROM sqlite_dbpage WHERE pgno = ?", []any{number}, &page)
		}
		if err == nil {
			clear(gapOf(number, page))
			err = t.exec("UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?", page, number)
		}
	}
	if err != nil {
		return fmt.Errorf("erase unused space: %w", err)
	}
	return nil
}

// gapOf returns what lies between a B-tree page's cell pointers and its cells.
// See https://www.sqlite.org/fileformat.html#b_tree_pages.
func gapOf(number int64, page []byte) []byte {
	const fileHeader, leafFlag = 100, 8
	at, size := 0, 12
	if number == 1 {
		at = fileHeader
	}
	if page[at]&leafFlag != 0 {
		size = 8
	}
	start, end := at+size+2*int(binary.BigEndian.Uint16(page[at+3:])), int(binary.BigEndian.Uint16(page[at+5:]))
	if start > end || end > len(page) {
		return nil
	}
	return page[start:end]
}
