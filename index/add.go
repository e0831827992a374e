package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/walk"
	"github.com/gloss/gloss/internal/text"
)

// An AddRequest says what to add. Excludes, Tags and OCRLang are remembered for
// each of its paths.
type AddRequest struct {
	// Paths are files and folders. With none, Add only finishes what an earlier one left.
	Paths []string
	// Excludes are patterns as in .gitignore. They follow those given before.
	Excludes []string
	// Tags are key=value, which replaces the key's earlier values; key=, which
	// drops them; or a name, which is one more value of the key "tag".
	Tags []string
	// Encoding is for files that have no byte order mark and are not UTF-8. It
	// is remembered for each, and replaced only when the file itself is in Paths.
	Encoding string
	// OCRLang is Tesseract's languages, such as "eng+chi_sim".
	OCRLang string
	// Reembed allows another embedder's vectors to be replaced.
	Reembed bool
	// Multilingual switches the index to the multilingual embedder.
	Multilingual bool
	// OnProgress, if set, is called from the goroutine that called Add.
	OnProgress func(Progress)
}

// Add makes roots of some files and folders, and brings the index up to date with
// them, at the cost of what changed. What Remove took from them comes back.
//
// Input that cannot be read is reported, and is no error. After an error the
// report says what was done; that is kept, and the next Add or Sync goes on.
func (x *Index) Add(ctx context.Context, req AddRequest) (*AddReport, error) {
	w := x.newWriter(req)
	if err := w.validate(); err != nil {
		return &w.report, err
	}
	return &w.report, w.run(ctx, len(req.Paths) > 0, w.settleEmbedder, w.checkKeywords, w.register, w.update)
}

// Sync is Add for the roots there are, or for those at, under and above some
// paths, except that it leaves out what Remove took.
func (x *Index) Sync(ctx context.Context, paths []string, onProgress func(Progress)) (*AddReport, error) {
	w := x.newSync(onProgress)
	return &w.report, w.run(ctx, false, func(context.Context) error {
		if len(paths) == 0 {
			w.paths = []string{"/"}
		}
		for _, path := range paths {
			canonical, err := walk.Canonical(path)
			if err != nil {
				return err
			}
			if canonical = cmp.Or(w.roots.owner(canonical), canonical); path == "" || len(w.roots.within(canonical)) == 0 {
				return notIndexed("%q has not been added; `gloss status` lists what has", path)
			}
			w.paths = append(w.paths, canonical)
		}
		return nil
	}, w.settleEmbedder, w.checkKeywords, w.update)
}

func (x *Index) newSync(onProgress func(Progress)) *writer {
	w := x.newWriter(AddRequest{OnProgress: onProgress})
	w.syncing = true
	return w
}

// update reads the roots within w.paths, and brings what is derived up to date.
func (w *writer) update(ctx context.Context) error {
	return each(ctx, w.readRoots, w.chooseEmbedder, w.recut, w.finishKeywords, w.eraseIfDue, w.embed, w.updateGraph)
}

// validate refuses a bad request before anything is done, and finds its canonical paths.
func (w *writer) validate() error {
	_, malformed := walk.Parse("/", w.req.Excludes...)
	if err := cmp.Or(malformed, extract.CheckOptions(w.req.Encoding, w.req.OCRLang)); err != nil {
		return invalidError{err}
	}
	for _, tag := range w.req.Tags {
		if key, _, _ := strings.Cut(tag, "="); strings.TrimSpace(key) == "" {
			return invalidError{fmt.Errorf("the tag %q has no name; write NAME or KEY=VALUE", tag)}
		}
	}
	if w.req.Reembed && w.opts.Embedder == nil || w.req.Multilingual && w.opts.Multilingual == nil {
		return errors.New("there is no embedder to make vectors with; choose one with --embedder")
	}
	for _, path := range w.req.Paths {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("cannot add %q: %w; check the path, and that its drive is connected", path, cause(err))
		}
		canonical, err := walk.Canonical(path)
		if err != nil {
			return err
		}
		w.paths, w.named[canonical] = append(w.paths, canonical), true
	}
	return nil
}

// register records the request's paths as roots, with its options.
func (w *writer) register(ctx context.Context) error {
	return w.write(ctx, "what was added", func(tx *store.Tx) error {
		for _, path := range w.paths {
			info, err := os.Stat(path)
			root := w.roots[path]
			root.Path, root.Folder, root.OCRLang = path, err == nil && info.IsDir(), cmp.Or(w.req.OCRLang, root.OCRLang)
			root.Excludes = slices.DeleteFunc(root.Excludes, func(p string) bool { return slices.Contains(w.req.Excludes, p) })
			root.Excludes, root.Tags = append(root.Excludes, w.req.Excludes...), retagged(root.Tags, w.req.Tags)
			if err := tx.PutRoot(root); err != nil {
				return err
			}
			w.roots[path] = root
		}
		return nil
	})
}

func retagged(tags map[string][]string, given []string) map[string][]string {
	if tags == nil {
		tags = map[string][]string{}
	}
	replaced := map[string]bool{}
	for _, tag := range given {
		key, value, pair := strings.Cut(tag, "=")
		if key, value = strings.TrimSpace(key), strings.TrimSpace(value); !pair {
			key, value = "tag", key
		}
		if key = text.Fold(key); pair && !replaced[key] {
			delete(tags, key)
		}
		if replaced[key] = true; value != "" && !slices.Contains(tags[key], value) {
			tags[key] = append(tags[key], value)
		}
	}
	return tags
}
