// Package pack reads and writes the file that carries an index to another machine.
//
// It is a gzipped tar of regular files. The first is FORMAT. The last is SHA256SUMS, which
// lists all the others in order, as sha256sum does. The whole may be encrypted in age's format.
package pack

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The first and the last file.
const (
	formatFile = "FORMAT"
	SumsFile   = "SHA256SUMS"
)

const format = "gloss pack 1\n"

// Line is a file's line in SumsFile.
func Line(name string, sum []byte) string {
	if strings.ContainsAny(name, "\\\n") {
		return fmt.Sprintf("\\%x  %s\n", sum, strings.NewReplacer(`\`, `\\`, "\n", `\n`).Replace(name))
	}
	return fmt.Sprintf("%x  %s\n", sum, name)
}

// NameIn returns the name in a Line.
func NameIn(line string) string {
	_, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "  ")
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n").Replace(name)
}

// meter counts what passes, and stops it when its context ends.
type meter struct {
	ctx    context.Context
	done   int64
	onRead func(done int64)
}

func (m *meter) Write(p []byte) (int, error) {
	m.done += int64(len(p))
	m.onRead(m.done)
	return len(p), m.ctx.Err()
}

// File is a file to pack, under a slash-separated name.
type File struct {
	Name, Path string
	// Export, for a file that has no Path, writes its Size bytes.
	Export func(io.Writer) error
	Size   int64
}

// Write writes a pack, and reports the bytes of the files that it has read so far.
func Write(ctx context.Context, w io.Writer, files []File, compress bool, onRead func(done int64)) error {
	level := gzip.NoCompression
	if compress {
		level = gzip.BestSpeed
	}
	zipped, _ := gzip.NewWriterLevel(w, level)
	archive, m := tar.NewWriter(zipped), &meter{ctx: ctx, onRead: onRead}
	var sums bytes.Buffer
	add := func(name string, size int64, changed time.Time, export func(io.Writer) error) error {
		sum := sha256.New()
		err := archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o600, ModTime: changed, Format: tar.FormatPAX})
		if err == nil {
			err = export(io.MultiWriter(archive, sum, m))
		}
		sums.WriteString(Line(name, sum.Sum(nil)))
		return err
	}
	addText := func(name, text string) error {
		return add(name, int64(len(text)), time.Now(), func(w io.Writer) error { _, err := io.WriteString(w, text); return err })
	}
	addFile := func(f File) error {
		if f.Export != nil {
			return add(f.Name, f.Size, time.Now(), f.Export)
		}
		file, err := os.Open(f.Path)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		return add(f.Name, info.Size(), info.ModTime(), func(w io.Writer) error { _, err := io.CopyN(w, file, info.Size()); return err })
	}
	if err := addText(formatFile, format); err != nil {
		return err
	}
	for _, f := range files {
		if err := addFile(f); err != nil {
			return fmt.Errorf("packing %s: %w", f.Name, err)
		}
	}
	return cmp.Or(addText(SumsFile, sums.String()), archive.Close(), zipped.Close())
}

// Read writes each file of a pack, synced, to the new path and with the mode that place gives it, and reports the
// bytes of r that it has read so far. Until it returns nil, nothing that it wrote may be trusted.
func Read(ctx context.Context, r io.Reader, place func(name string) (string, fs.FileMode, error), onRead func(done int64)) (sums []byte, _ error) {
	zipped, err := gzip.NewReader(io.TeeReader(r, &meter{ctx: ctx, onRead: onRead}))
	if err != nil {
		return nil, errNoPack
	}
	archive := tar.NewReader(zipped)
	first, err := archive.Next()
	if err != nil || first.Name != formatFile {
		return nil, errNoPack
	} else if found, err := io.ReadAll(io.LimitReader(archive, 64)); err != nil {
		return nil, damaged(err)
	} else if string(found) != format {
		return nil, fmt.Errorf("its format is %q, which this Gloss does not read: upgrade Gloss", bytes.TrimSpace(found))
	}
	sum := sha256.Sum256([]byte(format))
	sums = []byte(Line(formatFile, sum[:]))
	for {
		h, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil, damaged(io.ErrUnexpectedEOF)
		case err != nil:
			return nil, damaged(err)
		case h.Typeflag != tar.TypeReg || !filepath.IsLocal(h.Name) || filepath.Clean(h.Name) != h.Name:
			return nil, fmt.Errorf("%q is not a plain file within the pack's own folder", h.Name)
		case h.Name == SumsFile:
			return sums, finish(archive, zipped, sums)
		}
		path, mode, err := place(h.Name)
		if err != nil {
			return nil, err
		}
		sum := sha256.New()
		if err := create(path, mode, io.TeeReader(archive, sum), h.ModTime); errors.As(err, new(*fs.PathError)) {
			return nil, err
		} else if err != nil {
			return nil, damaged(err)
		}
		sums = append(sums, Line(h.Name, sum.Sum(nil))...)
	}
}

// Starts reports whether r starts as a pack does, or is empty.
func Starts(r io.Reader) bool {
	zipped, err := gzip.NewReader(r)
	if err != nil {
		return err == io.EOF
	}
	first, err := tar.NewReader(zipped).Next()
	return err == nil && first.Name == formatFile
}

var errNoPack = errors.New("it is not a file that `gloss pack` wrote, or its start is damaged")

func damaged(cause error) error { return fmt.Errorf("it is damaged (%w): copy it again", cause) }

// finish compares the listed sums with those found, and reads to the end, where gzip has its own.
func finish(archive *tar.Reader, zipped io.Reader, sums []byte) error {
	listed, err := io.ReadAll(io.LimitReader(archive, int64(len(sums))+1))
	if err != nil {
		return damaged(err)
	}
	for line := range bytes.Lines(sums) {
		var ok bool
		if listed, ok = bytes.CutPrefix(listed, line); !ok {
			return damaged(fmt.Errorf("the checksum of %s is wrong", NameIn(string(line))))
		}
	}
	if _, err := archive.Next(); len(listed) > 0 || err != io.EOF {
		return damaged(errors.New("its files are not those that it lists"))
	} else if _, err := io.Copy(io.Discard, zipped); err != nil {
		return damaged(err)
	}
	return nil
}

func create(path string, mode fs.FileMode, r io.Reader, changed time.Time) error {
	if err := os.MkdirAll(filepath.Dir(path), mode|mode&0o444>>2); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, r); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close(), os.Chtimes(path, changed, changed))
}

// Folder returns the files under dir, with names that start with prefix. A missing dir has none.
func Folder(prefix, dir string) (files []File, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, File{Name: prefix + path[len(dir):], Path: path})
		} else if path == dir && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return files, err
}
