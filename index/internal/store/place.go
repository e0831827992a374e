package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"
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

// CopyTo writes a copy of the database in which each root has another, relative path.
func (s *Store) CopyTo(ctx context.Context, path string, moved map[string]string) error {
	if _, err := s.db.ExecContext(ctx, "VACUUM INTO ?", path); err != nil {
		return err
	}
	copied, err := Open(path)
	if err != nil {
		return err
	}
	err = copied.Write(ctx, func(t *Tx) error {
		// In two steps, since one root's new path may be another's old one.
		for from, to := range moved {
			old := asPlace{s.home, &from}
			if err := errors.Join(t.exec("UPDATE roots SET path = '?' || ? WHERE path = ?", to, old), t.exec("UPDATE files SET root = '?' || ? WHERE root = ?", to, old)); err != nil {
				return err
			}
		}
		return errors.Join(t.exec("UPDATE roots SET path = substr(path, 2)"), t.exec("UPDATE files SET root = substr(root, 2)"), t.exec("DELETE FROM withdrawn"))
	})
	if err == nil {
		_, err = copied.db.ExecContext(ctx, "VACUUM") // the old paths go
	}
	return errors.Join(err, copied.Close())
}

// Adopt readies a copy that came from elsewhere. It refuses one with a path outside Documents,
// and gives it a generation that no reader of the database that it replaces has seen.
func Adopt(ctx context.Context, path string) error {
	s, err := Open(path)
	if err != nil {
		return err
	}
	err = s.Write(ctx, func(t *Tx) error {
		paths, err := all(t, column[string], "SELECT path FROM roots UNION SELECT root FROM files UNION SELECT path FROM files")
		for _, p := range paths {
			if filepath.Clean(p) != p || !strings.HasPrefix(p+"/", Documents+"/") {
				return fmt.Errorf("its index names %q, which is outside the pack's own folder", p)
			}
		}
		return errors.Join(err, t.exec("UPDATE state SET generation = ?", time.Now().UnixMicro()))
	})
	if err == nil {
		_, err = s.db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	}
	return errors.Join(err, s.Close())
}
