// Package walk lists the files under a path that a person would call theirs.
package walk

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An Entry is a file, or with Err set, a file or folder that could not be looked at.
type Entry struct {
	Path string
	Info fs.FileInfo
	Err  error
}

// Canonical returns the name under which path is indexed: absolute, with links
// to folders resolved. A link to a file keeps its own name, which tells its
// type. A path that does not exist is only made absolute.
func Canonical(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	dir, base := abs, ""
	if info, err := os.Stat(abs); err != nil || !info.IsDir() {
		dir, base = filepath.Split(abs)
	}
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		return filepath.Join(real, base), nil
	}
	return abs, nil
}

// Within reports whether path is dir or lies under it.
func Within(path, dir string) bool {
	const sep = string(filepath.Separator)
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, sep)+sep)
}

// Files lists the canonical path root, or what lies under it but for hidden
// names, Office's lock files and the paths in exclude. Links are followed,
// except to a folder above root, and nothing is listed under two names.
func Files(ctx context.Context, root string, exclude []string) ([]Entry, error) {
	w := walker{exclude: exclude, seen: map[string]bool{}}
	w.visit(ctx, root, root)
	// Links come last, so that a file is known by its own name if it has one here.
	for i := 0; i < len(w.links); i++ {
		link := w.links[i]
		real, err := filepath.EvalSymlinks(link)
		if err != nil {
			w.found = append(w.found, Entry{Path: link, Err: err})
		} else if !Within(root, real) {
			w.visit(ctx, link, real)
		}
	}
	return w.found, ctx.Err()
}

type walker struct {
	exclude []string
	seen    map[string]bool // by real path
	links   []string
	found   []Entry
}

func (w *walker) visit(ctx context.Context, path, real string) {
	if ctx.Err() != nil || w.seen[real] || slices.Contains(w.exclude, real) {
		return
	}
	w.seen[real] = true
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		w.found = append(w.found, Entry{path, info, err})
		return
	}
	children, err := os.ReadDir(path)
	if err != nil {
		w.found = append(w.found, Entry{Path: path, Err: err})
	}
	for _, child := range children {
		switch name := child.Name(); {
		case strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$"):
		case child.Type()&fs.ModeSymlink != 0:
			w.links = append(w.links, filepath.Join(path, name))
		default:
			w.visit(ctx, filepath.Join(path, name), filepath.Join(real, name))
		}
	}
}
