package index

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gloss/gloss/index/internal/extract"
	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/walk"
)

// mtimeStep is the coarsest step of a file system's clock. A file this fresh
// could change again without a new mtime.
const mtimeStep = 2 * time.Second

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// contentKey is the same for files that would be read the same way.
func contentKey(f store.File) string { return f.Hash + strings.ToLower(filepath.Ext(f.Path)) }

// readFile brings one file up to date. A file that cannot be opened keeps what
// was indexed; one whose new content cannot be read loses it, as it is stale.
func (w *writer) readFile(ctx context.Context, e walk.Entry, progress Progress) error {
	if w.req.OnProgress(progress); ctx.Err() != nil {
		return ctx.Err()
	}
	old := w.files[e.Path]
	f := old
	f.Root, f.Path = w.roots.owner(e.Path), e.Path
	if e.Err != nil {
		return w.keepUnopened(ctx, f, e.Err)
	}
	now := f
	now.Size, now.Mtime, now.Settled = e.Info.Size(), e.Info.ModTime().UnixNano(), time.Since(e.Info.ModTime()).Abs() >= mtimeStep
	if problem := refusal(e); problem != nil {
		now.Hash, now.Reading = "", store.Reading{Problems: []content.Problem{*problem}}
		if old.Documents == 0 {
			return w.keep(ctx, now)
		}
		return w.replace(ctx, now, nil)
	}

	job := extract.Job{Name: filepath.Base(f.Path), Encoding: cmp.Or(old.Encoding, w.req.Encoding), OCRLang: w.roots.ocrLang(f.Path)}
	if w.named[f.Path] || lacks(old, content.BadEncoding, content.Binary) {
		job.Encoding = cmp.Or(w.req.Encoding, old.Encoding)
	}
	current := w.current(old, job)
	if current && old.Settled && now.Size == old.Size && now.Mtime == old.Mtime {
		return w.keep(ctx, f)
	}
	var err error
	if job.Data, err = os.ReadFile(e.Path); err != nil {
		return w.keepUnopened(ctx, f, err)
	}
	if now.Hash = hashOf(job.Data); current && now.Hash == old.Hash {
		return w.keep(ctx, now)
	}
	return w.readChanged(ctx, now, job, progress)
}

func refusal(e walk.Entry) *content.Problem {
	if !e.Info.Mode().IsRegular() {
		return &content.Problem{Reason: content.Unsupported, Cause: "it is a pipe, socket or device", Remedy: "save its content to a file and add that"}
	}
	return extract.Check(e.Path, e.Info.Size())
}

// current reports whether a job would make no more of f's content than was made.
func (w *writer) current(f store.File, job extract.Job) bool {
	switch {
	case f.Extractor != extract.Version,
		f.Encoding != job.Encoding && (f.Encoding != "" || lacks(f, content.BadEncoding, content.Binary)),
		f.OCRLang != job.OCRLang && (f.OCRPages > 0 || lacks(f, content.NeedsOCR, content.NoText)),
		lacks(f, content.Stopped) && w.named[f.Path]:
		return false
	}
	return f.Tools == "" || f.Tools == w.tools()
}

func lacks(f store.File, reasons ...content.Reason) bool {
	return slices.ContainsFunc(f.Problems, func(p content.Problem) bool { return slices.Contains(reasons, p.Reason) })
}

// readChanged extracts a file, unless it was moved or copied from one that the index holds.
func (w *writer) readChanged(ctx context.Context, f store.File, job extract.Job, progress Progress) error {
	twin, known := w.files[w.byContent[contentKey(f)]]
	if known = known && contentKey(twin) == contentKey(f); f.ID == 0 && known {
		job.Encoding = cmp.Or(job.Encoding, twin.Encoding)
	} else if f.ID == 0 {
		if moved, err := w.followWithdrawn(ctx, f); moved || err != nil {
			return err
		}
	}
	if known && twin.Path != f.Path && len(twin.Problems) == 0 && w.current(twin, job) {
		docs, err := w.documents(ctx, twin)
		if f.Reading = twin.Reading; f.ID == 0 {
			w.copied[contentKey(f)]++
		}
		if err != nil {
			return err
		}
		return w.replace(ctx, f, docs)
	}
	result, err := w.extractor.Read(ctx, job, func(done, total int) {
		progress.Part, progress.Parts = done, total
		w.req.OnProgress(progress)
	})
	if err != nil {
		return err
	}
	f.Reading = store.Reading{Extractor: extract.Version, Encoding: result.Encoding, OCRLang: job.OCRLang, OCRPages: result.OCRPages, Problems: result.Problems}
	if lacks(f, content.BadEncoding, content.Binary) {
		f.Encoding = job.Encoding // tried, so not worth trying again
	}
	if lacks(f, content.NeedsOCR, content.NeedsOffice) {
		f.Tools = w.tools()
	}
	return w.replace(ctx, f, result.Documents)
}

func (w *writer) keepUnopened(ctx context.Context, f store.File, err error) error {
	f.Extractor, f.Problems = 0, []content.Problem{cannotOpen(err)}
	return w.keep(ctx, f)
}

// keep records f, and leaves its documents as they are.
func (w *writer) keep(ctx context.Context, f store.File) error {
	if !reflect.DeepEqual(f, w.files[f.Path]) {
		if err := w.write(ctx, f.Path, func(tx *store.Tx) error { return tx.PutFile(&f) }); err != nil {
			return err
		}
		w.mirror(f)
	}
	w.report.count(f, &w.report.Unchanged)
	return nil
}

// replace records f with new documents.
func (w *writer) replace(ctx context.Context, f store.File, docs []content.Document) error {
	outcome := &w.report.Updated
	if old := w.files[f.Path]; old.ID == 0 || old.Skipped() {
		outcome, w.added = &w.report.Added, append(w.added, f.Path)
	}
	if err := w.put(ctx, f, docs); err != nil {
		return err
	}
	w.report.count(w.files[f.Path], outcome)
	return w.syncKeywordsIfDue(ctx)
}
