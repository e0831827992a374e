package index

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gloss/gloss/index/internal/pack"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/internal/private"
)

// A pack's models are under this name. All else in it goes into the index's folder.
const packedModels = "models"

// ErrNeedsPassphrase is returned by Unpack for a pack that has a passphrase, when none was given.
var ErrNeedsPassphrase = pack.ErrNeedsPassphrase

// A PackRequest names the file to write.
type PackRequest struct {
	Path string
	// Either of these encrypts it. Each recipient is a text that holds age's public keys.
	Passphrase string
	Recipients []string
	// Models, if set, returns the folders of the models to add.
	Models     func() ([]string, error)
	OnProgress func(Progress)
}

// Pack writes the index, the files that it has text of, and any models, as one file. It returns
// how many documents' files that was. Each must be as it was indexed. The index may be on
// storage that cannot be written.
func (x *Index) Pack(ctx context.Context, req PackRequest) (documents int, _ error) {
	recipients, err := pack.ParseRecipients(req.Passphrase, req.Recipients)
	if err = cmp.Or(err, mayReplace(req.Path)); err != nil {
		return 0, invalidError{err}
	}
	var models []string
	if req.Models != nil {
		if models, err = req.Models(); err != nil {
			return 0, err
		}
	}
	w := x.newWriter(AddRequest{OnProgress: req.OnProgress})
	write := func(ctx context.Context) (err error) {
		documents, err = w.writePack(ctx, req.Path, recipients, models)
		return err
	}
	if x.writable() {
		err = w.run(ctx, false, w.checkKeywords, w.finishKeywords, write)
		return documents, err
	}
	if w.db, err = x.database(); err != nil {
		return 0, err
	}
	unlock, err := w.lockIfPossible(ctx)
	if err != nil {
		return 0, err
	}
	defer unlock()
	err = each(ctx, func(ctx context.Context) error { return w.db.Read(ctx, w.mirrorAll) }, write)
	return documents, err
}

// mayReplace refuses to write a pack over anything else. Only its name tells an encrypted one.
func mayReplace(path string) error {
	if path == "" {
		return errors.New("name a file to write")
	}
	old, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer old.Close()
	switch r := bufio.NewReader(old); {
	case pack.Encrypted(r) && !strings.Contains(filepath.Base(path), ".gloss"):
		return fmt.Errorf("%s exists and is encrypted, so it may not be a pack: delete it, or name another file", path)
	case !pack.Encrypted(r) && !pack.Starts(r):
		return fmt.Errorf("%s exists, and is not a pack: name another file", path)
	}
	return nil
}

func (w *writer) writePack(ctx context.Context, path string, recipients pack.Recipients, models []string) (documents int, _ error) {
	moved := w.roots.packed()
	files, err := w.packedDocuments(moved)
	if err != nil {
		return 0, err
	}
	documents = len(files)
	database, err := w.db.Copy(ctx, moved)
	if err != nil {
		return 0, err
	}
	defer database.Close()
	files = append(files, pack.File{Name: databaseFile, Size: database.Size, Export: func(to io.Writer) error { return database.Export(ctx, to) }})
	files = append(files, w.packedKeywords(ctx)...)
	folders := map[string]string{graphFile: w.path(graphFile)}
	for _, dir := range models {
		folders[packedModels+"/"+filepath.Base(dir)], _ = filepath.EvalSymlinks(dir)
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		under, err := pack.Folder(name, folders[name])
		if files = append(files, under...); err != nil {
			return 0, err
		}
	}
	total := database.Size
	for _, f := range files {
		if info, err := os.Stat(f.Path); err == nil {
			total += info.Size()
		}
	}
	// After a kill, this lets the next writer find the part file. An index that cannot be written has none.
	if absolute, err := filepath.Abs(path); err == nil && os.MkdirAll(w.path(scratchDir), 0o700) == nil {
		os.WriteFile(w.path(packingFile), []byte(absolute), 0o600)
		defer os.Remove(w.path(packingFile))
	}
	out, err := private.Create(path)
	if err != nil {
		return 0, fmt.Errorf("%s cannot be written: %w", path, cause(err))
	}
	defer out.Cleanup()
	err = recipients.Encrypt(out, func(to io.Writer) error {
		return pack.Write(ctx, to, files, len(models) == 0, bytesOf(StagePacking, total, w.req.OnProgress))
	})
	if err == nil {
		err = out.CloseAtomicallyReplace()
	}
	if errors.Is(err, syscall.ENOSPC) {
		err = store.Full(path)
	}
	return documents, err
}

func (w *writer) packedDocuments(moved map[string]string) (files []pack.File, _ error) {
	for _, path := range slices.Sorted(maps.Keys(w.files)) {
		if f := w.files[path]; f.Skipped() {
			continue
		} else if !unchanged(&f) {
			return nil, fmt.Errorf("%s has changed or gone since it was indexed: run `gloss sync`, and pack again", path)
		} else {
			files = append(files, pack.File{Name: filepath.Join(moved[f.Root], path[len(f.Root):]), Path: path})
		}
	}
	return files, nil
}

// packedKeywords returns the keyword index's files. It returns none if they are damaged or hold
// removed words, which only storage that cannot be written leaves so; Unpack then rebuilds them.
func (w *writer) packedKeywords(ctx context.Context) (files []pack.File) {
	paths, clean, err := w.keywords.Files(ctx)
	var removed []int64
	if err == nil {
		err = w.db.Read(ctx, func(tx *store.Tx) (err error) {
			removed, err = tx.Removed()
			return err
		})
	}
	if err != nil || !clean || len(removed) > 0 {
		return nil
	}
	for _, path := range paths {
		files = append(files, pack.File{Name: keywordDir + "/" + filepath.Base(path), Path: path})
	}
	return files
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
