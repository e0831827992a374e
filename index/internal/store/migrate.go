package store

import (
	"context"
	"embed"
	"fmt"

	"github.com/gloss/gloss/index/internal/structure"
)

// format is the version of the schema, kept as SQLite's user_version. To change the schema,
// raise it, edit schema.sql, and add migrations/FORMAT.sql, which takes a database there from the
// format before. Reads must go on working on every earlier format, as read-only storage has it.
const format = 2

//go:embed migrations
var migrations embed.FS

// Migrate brings the database to the present format. Each step is one transaction, so a kill
// leaves it in one format or the next.
func (s *Store) Migrate(ctx context.Context) error {
	for done := false; !done; {
		err := s.Write(ctx, func(t *Tx) error {
			if done = t.format >= format; done {
				return nil
			}
			step, err := migrations.ReadFile(fmt.Sprintf("migrations/%d.sql", t.format+1))
			if err != nil {
				return err
			}
			return t.exec(fmt.Sprintf("%s; PRAGMA user_version = %d", step, t.format+1))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// blocksOf names a table's column of blocks, which format 1 lacks.
func (t *Tx) blocksOf(table string) string {
	if t.format < 2 {
		return "NULL"
	}
	return table + ".blocks"
}

// asBlocks scans a column of blocks, and notes whether format 1 left it without any.
type asBlocks struct {
	blocks *structure.Blocks
	absent *bool
}

func (b asBlocks) Scan(src any) error {
	if *b.absent = src == nil; *b.absent {
		return nil
	}
	return asJSON{b.blocks}.Scan(src)
}
