package tally

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/gloss/gloss/engine/internal/evidence"
)

// The limits of one query.
const (
	mostLines   = 50
	longestWait = 20 * time.Second
)

// A Result is what a query gave.
type Result struct {
	// Answer has the values of each line, with their units, and Words says what was computed.
	Answer, Words string
	// Rows are those that it used, and Unread those that it could not use because of a cell.
	Rows, Unread []evidence.Sentence
	Hidden       int // of the Rows
	// Tied says that other rows rank the same as those that were taken.
	Tied bool
}

// A Database holds one table, and nothing else. It must be closed.
type Database struct {
	table *Table
	db    *sql.DB
}

// Open puts a table into memory, where it can only be read.
func (t *Table) Open(ctx context.Context) (*Database, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // each would have a database of its own
	if err := t.fill(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Database{t, db}, nil
}

func (t *Table) fill(ctx context.Context, db *sql.DB) error {
	declared := []string{rowNumber + " INTEGER PRIMARY KEY"}
	for _, c := range t.columns[1:] {
		declared = append(declared, fmt.Sprintf(`"%s" %s`, c.id, map[bool]string{true: "NUMERIC", false: "TEXT COLLATE NOCASE"}[c.kind == numbers]))
	}
	if _, err := db.ExecContext(ctx, "PRAGMA temp_store = MEMORY; CREATE TABLE t ("+strings.Join(declared, ", ")+"); BEGIN"); err != nil {
		return err
	}
	insert, err := db.PrepareContext(ctx, "INSERT INTO t VALUES (?"+strings.Repeat(", ?", len(t.columns)-1)+")")
	if err != nil {
		return err
	}
	defer insert.Close()
	values := make([]any, len(t.columns))
	for n := range t.rows {
		for i, c := range t.columns {
			values[i] = c.values[n]
		}
		if _, err := insert.Exec(values...); err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
	}
	_, err = db.ExecContext(ctx, "COMMIT; PRAGMA query_only = 1")
	return err
}

// Close frees the memory.
func (d *Database) Close() error { return d.db.Close() }

// Run checks and runs a SELECT. It is an error if that matches no row, since a count of 0 more
// often comes of a misspelt value than of the table.
func (d *Database) Run(ctx context.Context, written string, chinese bool) (r Result, _ error) {
	q, err := d.table.parse(written)
	if err != nil {
		return r, err
	}
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	if r.Answer, err = d.answer(ctx, q, false); err != nil {
		return r, err
	}
	if slices.ContainsFunc(q, func(t token) bool { return t.text == "LIMIT" }) {
		other, err := d.answer(ctx, q, true)
		r.Tied = err != nil || !slices.Equal(slices.Sorted(strings.SplitSeq(other, "; ")), slices.Sorted(strings.SplitSeq(r.Answer, "; ")))
	}
	used, unread := map[int]bool{}, map[int]bool{}
	for _, own := range q.selects() {
		if err := d.rowsOf(ctx, own, used, unread); err != nil {
			return r, err
		}
	}
	for _, n := range slices.Sorted(maps.Keys(used)) {
		if r.Rows = append(r.Rows, d.table.rows[n].sentence()); d.table.rows[n].Hidden {
			r.Hidden++
		}
	}
	for _, n := range slices.Sorted(maps.Keys(unread)) {
		r.Unread = append(r.Unread, d.table.rows[n].sentence())
	}
	if r.Words = q.words(chinese); len(r.Rows) == 0 {
		return r, errors.New("it uses no row")
	}
	return r, nil
}

// lines returns up to one more than some number of a query's.
func (d *Database) lines(ctx context.Context, sql string, most int) (lines [][]any, _ error) {
	rows, err := d.db.QueryContext(ctx, sql)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, _ := rows.Columns()
	for len(lines) <= most && rows.Next() {
		line, into := make([]any, len(names)), make([]any, len(names))
		for i := range line {
			into[i] = &line[i]
		}
		if err := rows.Scan(into...); err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, rows.Err()
}

func (d *Database) answer(ctx context.Context, q query, backwards bool) (string, error) {
	lines, err := d.lines(ctx, q.sql(backwards), mostLines)
	items := q.items()
	if err != nil {
		return "", err
	} else if len(lines) == 0 || len(lines) > mostLines || len(lines[0]) != len(items) {
		return "", errors.New("it gives no answer of a few values")
	}
	var written []string
	for _, line := range lines {
		var values []string
		for i, v := range line {
			switch v := v.(type) {
			case int64:
				values = append(values, items[i].measure().write(float64(v)))
			case float64:
				values = append(values, items[i].measure().write(v))
			case string:
				values = append(values, v)
			}
		}
		if s := strings.Join(values, ", "); s != "" && !slices.Contains(written, s) {
			written = append(written, s)
		}
	}
	if len(written) == 0 {
		return "", errors.New("its cells are empty")
	}
	return strings.Join(written, "; "), nil
}

// measure returns the column whose unit an item of a SELECT has, or one with none.
func (item query) measure() (c column) {
	for _, tok := range item[:slices.IndexFunc(append(slices.Clip(item), token{text: "FROM"}), func(t token) bool { return t.text == "FROM" })] {
		if tok.column != nil && c.id == "" {
			c = *tok.column
		}
	}
	if slices.ContainsFunc(item, func(t token) bool { return t.text == "COUNT" || t.text == "/" || t.text == "*" }) {
		return column{}
	} else if slices.ContainsFunc(item, func(t token) bool { return t.text == "JULIANDAY" }) {
		return column{after: " days"}
	}
	return c
}

// rowsOf notes the rows behind the result of one SELECT, and those that it passed over for a cell
// that could not be read: in its filter, or else among the rows that pass that.
func (d *Database) rowsOf(ctx context.Context, q query, used, unread map[int]bool) error {
	from, number := q.find("FROM"), token{text: ", " + rowNumber}
	// Beside a lone MIN or MAX, SQLite gives the row that has it.
	if f := q.functions(); q.find("GROUP") < len(q) || len(f) > 1 || len(f) == 1 && f[0] != "MIN" && f[0] != "MAX" {
		number.text = ", group_concat(" + rowNumber + ")"
	}
	behind, err := d.numbers(ctx, slices.Concat(q[:from], query{number}, q[from:]).sql(false))
	if err != nil || len(behind) == 0 {
		return errors.Join(err, errors.New("it matches no row"))
	}
	filter := q[from:q.find("GROUP", "HAVING", "ORDER", "LIMIT")]
	passing, err := d.numbers(ctx, "SELECT "+rowNumber+" "+filter.sql(false))
	for _, tok := range q {
		if tok.column == nil {
			continue
		}
		filters := slices.Contains(filter, tok)
		for n, is := range tok.column.unread {
			if is && (filters || passing[n]) {
				unread[n] = true
				delete(behind, n)
			}
		}
	}
	maps.Copy(used, behind)
	return err
}

// numbers returns the rows that the last value of each of a query's lines lists, from 0.
func (d *Database) numbers(ctx context.Context, sql string) (map[int]bool, error) {
	lines, err := d.lines(ctx, sql, MaxRows)
	rows := map[int]bool{}
	for _, line := range lines {
		for s := range strings.SplitSeq(fmt.Sprint(line[len(line)-1]), ",") {
			if n, err := strconv.Atoi(s); err == nil {
				rows[n-1] = true
			}
		}
	}
	return rows, err
}
