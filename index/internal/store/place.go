package store

import (
	"database/sql/driver"
	"path/filepath"
	"strings"
)

// Documents is the folder, beside the database, whose roots are stored relative to it, and
// so move with it.
const Documents = "documents"

// asPlace stores a root, and scans one or a path under one, which in Go is always absolute.
type asPlace struct {
	home string
	path *string
}

func (t *Tx) place(path *string) asPlace { return asPlace{t.Store.home, path} }

func (p asPlace) Value() (driver.Value, error) {
	if strings.HasPrefix(*p.path+"/", p.home+Documents+"/") {
		return (*p.path)[len(p.home):], nil
	}
	return *p.path, nil
}

func (p asPlace) Scan(src any) error {
	if *p.path, _ = src.(string); !filepath.IsAbs(*p.path) {
		*p.path = p.home + *p.path
	}
	return nil
}
