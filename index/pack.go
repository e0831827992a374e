package index

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gloss/gloss/index/internal/pack"
	"github.com/gloss/gloss/index/internal/store"
)

// A pack's models are under this name. All else in it goes into the index's folder.
const packedModels = "models"

// Pack writes the index, the files that it has text of, and some folders of models, as one
// file. It returns how many documents' files that was. Each must be as it was indexed.
func (x *Index) Pack(ctx context.Context, out io.Writer, models []string, onProgress func(Progress)) (documents int, _ error) {
	w := x.newWriter(AddRequest{OnProgress: onProgress})
	err := w.run(ctx, false, func(ctx context.Context) error {
		moved := w.roots.packed()
		var files []pack.File
		for _, path := range slices.Sorted(maps.Keys(w.files)) {
			if f := w.files[path]; f.Skipped() {
				continue
			} else if !unchanged(&f) {
				return fmt.Errorf("%s has changed or gone since it was indexed: run `gloss sync`, and pack again", path)
			} else {
				files = append(files, pack.File{Name: filepath.Join(moved[f.Root], path[len(f.Root):]), Path: path})
			}
		}
		documents = len(files)
		copied := w.path(databaseFile + ".pack")
		os.Remove(copied)
		defer os.Remove(copied)
		if err := w.db.CopyTo(ctx, copied, moved); err != nil {
			return w.writeFailed("a copy", err)
		}
		files = append(files, pack.File{Name: databaseFile, Path: copied})
		folders := map[string]string{keywordDir: w.path(keywordDir), graphFile: w.path(graphFile)}
		for _, dir := range models {
			folders[packedModels+"/"+filepath.Base(dir)], _ = filepath.EvalSymlinks(dir)
		}
		for _, name := range slices.Sorted(maps.Keys(folders)) {
			under, err := pack.Folder(name, folders[name])
			if files = append(files, under...); err != nil {
				return err
			}
		}
		var total int64
		for _, f := range files {
			if info, err := os.Stat(f.Path); err == nil {
				total += info.Size()
			}
		}
		return pack.Write(ctx, out, files, len(models) == 0, bytesOf(StagePacking, total, w.req.OnProgress))
	})
	return documents, err
}

// bytesOf reports some bytes' progress, ten times a second at most.
func bytesOf(stage string, total int64, report func(Progress)) func(done int64) {
	var last time.Time
	return func(done int64) {
		if time.Since(last) > 100*time.Millisecond {
			last = time.Now()
			report(Progress{Stage: stage, Done: int(min(done, total)), Total: int(total)})
		}
	}
}

// packed gives each root its path in a pack. An outermost root keeps only its own name, which
// goes into a numbered folder if it is taken.
func (all roots) packed() map[string]string {
	moved, taken := map[string]string{}, map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(all)) {
		above := all.above(path)
		if outer := above[len(above)-1].Path; outer != path {
			moved[path] = filepath.Join(moved[outer], path[len(outer):])
			continue
		}
		name, top := filepath.Base(path), filepath.Base(path)
		for n := 2; taken[strings.ToLower(top)]; n++ {
			top = fmt.Sprint(n)
			name = filepath.Join(top, filepath.Base(path))
		}
		moved[path], taken[strings.ToLower(top)] = filepath.Join(store.Documents, name), true
	}
	return moved
}

// IsPack reports whether r starts as a pack does, or is empty.
func IsPack(r io.Reader) bool { return pack.Starts(r) }
