package store

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

// prepare compiles a statement once for each transaction, whose end frees it.
func (t *Tx) prepare(query string) (*sql.Stmt, error) {
	if stmt, ok := t.prepared[query]; ok {
		return stmt, nil
	}
	stmt, err := t.tx.Prepare(query)
	if err == nil {
		t.prepared[query] = stmt
	}
	return stmt, err
}

func (t *Tx) insert(query string, args ...any) (id int64, err error) {
	stmt, err := t.prepare(query)
	if err != nil {
		return 0, err
	}
	result, err := stmt.Exec(args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func (t *Tx) exec(query string, args ...any) error {
	_, err := t.insert(query, args...)
	return err
}

// one scans the row of a query that always has one.
func (t *Tx) one(query string, args []any, into ...any) error {
	found := false
	err := t.each(query, args, into, func() error {
		found = true
		return nil
	})
	if err == nil && !found {
		return t.Store.Damage(sql.ErrNoRows)
	}
	return err
}

// each scans every row into the same variables, and calls use after each.
func (t *Tx) each(query string, args, into []any, use func() error) error {
	rows, err := t.tx.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return cmp.Or(rows.Err(), t.Store.Damage(err))
		}
		if err := use(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// all returns a value for each row. fields gives the places that its columns go to.
func all[T any](t *Tx, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var out []T
	var row, zero T
	err := t.each(query, args, fields(&row), func() error {
		out, row = append(out, row), zero
		return nil
	})
	return out, err
}

func column[T any](v *T) []any { return []any{v} }

// asJSON stores a value as JSON text, or scans such text into a pointer.
type asJSON struct{ v any }

func (j asJSON) Value() (driver.Value, error) {
	data, err := json.Marshal(j.v)
	return string(data), err
}

func (j asJSON) Scan(src any) error {
	s, ok := src.(string)
	if !ok {
		return fmt.Errorf("found %T where JSON text belongs", src)
	}
	return json.Unmarshal([]byte(s), j.v)
}

// asSeconds stores a time as Unix seconds, and the zero time as 0.
type asSeconds struct{ t *time.Time }

func (s asSeconds) Value() (driver.Value, error) {
	if s.t.IsZero() {
		return int64(0), nil
	}
	return s.t.Unix(), nil
}

func (s asSeconds) Scan(src any) error {
	if seconds, _ := src.(int64); seconds != 0 {
		*s.t = time.Unix(seconds, 0)
	}
	return nil
}
