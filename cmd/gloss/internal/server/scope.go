package server

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/text"
)

// scope is the commands' filters.
type scope struct {
	In     []string            `json:"in"`
	Types  []string            `json:"types"`
	After  date                `json:"after"`
	Before date                `json:"before"`
	Where  map[string][]string `json:"where"`
	IDs    []string            `json:"ids"`
}

// date is a string such as "2024-03-31".
type date struct{ time.Time }

func (d *date) UnmarshalJSON(data []byte) (err error) {
	var s string
	if err = json.Unmarshal(data, &s); s != "" {
		d.Time, err = text.ParseDate(s)
	}
	return err
}

// maxFilters bounds the values of a scope, each of which is compared with every file.
const maxFilters = 256

func (s *scope) UnmarshalJSON(data []byte) error {
	type plain scope
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode((*plain)(s)); err != nil {
		return err
	}
	n := len(s.In) + len(s.Types) + len(s.IDs)
	for _, values := range s.Where {
		n += max(len(values), 1)
	}
	return atMost(maxFilters, n, "filters")
}

// scope returns what a caller asked for, within what they may see.
func (c *call) scope(s scope) engine.Scope {
	return engine.Scope{In: s.In, Types: s.Types, After: s.After.Time, Before: s.Before.Time, Where: s.Where, IDs: s.IDs, Within: c.caller.In}
}
