package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
)

// A Copy is a database in a temporary file without a name, so that no kill leaves it behind.
type Copy struct {
	store *Store
	// Size is its length in bytes.
	Size int64
}

// Copy returns a copy of the database in which each root has another, relative path, and
// nothing is left of what was removed. It writes nothing beside the database. Close it.
func (s *Store) Copy(ctx context.Context, moved map[string]string) (_ *Copy, err error) {
	db, err := sql.Open("sqlite", "file:?_pragma=secure_delete(1)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // the file is its connection's
	c := &Copy{store: &Store{db: db, home: s.home, path: s.path}}
	defer func() {
		if err != nil {
			c.Close()
		}
	}()
	if err := c.restore(ctx, s); err != nil {
		return nil, s.explain(err)
	} else if err := c.store.Migrate(ctx); err != nil {
		return nil, err
	}
	err = c.store.Write(ctx, func(t *Tx) error {
		// In two steps, since one root's new path may be another's old one.
		for from, to := range moved {
			old := asPlace{s.home, &from}
			if err := errors.Join(t.exec("UPDATE roots SET path = '?' || ? WHERE path = ?", to, old), t.exec("UPDATE files SET root = '?' || ? WHERE root = ?", to, old)); err != nil {
				return err
			}
		}
		return errors.Join(t.exec("UPDATE roots SET path = substr(path, 2)"), t.exec("UPDATE files SET root = substr(root, 2)"), t.PruneVectors(),
			t.exec("DELETE FROM erased; DELETE FROM sightings; DELETE FROM withdrawn"), t.SetScrubDue(false))
	})
	if err != nil {
		return nil, err
	}
	if _, err := db.ExecContext(ctx, "VACUUM"); err != nil {
		return nil, s.explain(err)
	}
	return c, db.QueryRowContext(ctx, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&c.Size)
}

func (c *Copy) restore(ctx context.Context, from *Store) error {
	conn, err := c.store.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error {
		backup, err := raw.(interface {
			NewRestore(string) (*sqlite.Backup, error)
		}).NewRestore(from.uri)
		if err != nil {
			return err
		}
		for more := true; more && err == nil; {
			if more, err = backup.Step(1024); err == nil {
				err = ctx.Err()
			}
		}
		return errors.Join(err, backup.Finish())
	})
}

// Export writes the copy's Size bytes.
func (c *Copy) Export(ctx context.Context, w io.Writer) error {
	return c.store.Read(ctx, func(t *Tx) error {
		var page sql.RawBytes
		return t.each("SELECT data FROM sqlite_dbpage ORDER BY pgno", nil, []any{&page}, func() error {
			_, err := w.Write(page)
			return err
		})
	})
}

// Close drops the copy.
func (c *Copy) Close() error { return c.store.Close() }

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
