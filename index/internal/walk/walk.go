// Package walk lists the files under a path that a person would call theirs.
package walk

import (
	"context"
	"errors"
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
// type. Of a path that does not exist, as much is resolved as does.
func Canonical(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	dir, base := abs, ""
	if info, err := os.Stat(abs); err != nil || !info.IsDir() {
		dir, base = filepath.Split(abs)
	}
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir, base = filepath.Dir(dir), filepath.Join(filepath.Base(dir), base) {
		if real, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(real, base), nil
		}
	}
	return abs, nil
}

// Within reports whether path is dir or lies under it.
func Within(path, dir string) bool {
	const sep = string(filepath.Separator)
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, sep)+sep)
}

// ErrEmpty says that a folder holds nothing, hidden names aside.
var ErrEmpty = errors.New("the folder is empty")

// Files lists the canonical path root, or what lies under it but for hidden names,
// the litter of Office, Thunderbird and Windows, what is ignored, and the paths that skip accepts.
// excludes outrank IgnoreFiles. Links are followed, except to a folder above root,
// and nothing is listed under two names. It also returns the folders that it looked
// into. It fails if root itself cannot be listed.
func Files(ctx context.Context, root string, excludes Rules, skip func(path string) bool) (_ []Entry, folders []string, _ error) {
	w := walker{excludes: excludes, skip: skip, seen: map[string]bool{}}
	rules, err := inherited(root)
	if err == nil {
		err = w.visit(ctx, root, root, rules)
	}
	if err != nil {
		return nil, w.folders, err
	}
	// Links come last, so that a file is known by its own name if it has one here.
	for i := 0; i < len(w.links); i++ {
		link := w.links[i]
		real, err := filepath.EvalSymlinks(link.path)
		if err == nil && !Within(root, real) && !skip(real) {
			err = w.visit(ctx, link.path, real, link.rules)
		}
		w.note(link.path, err)
	}
	return w.found, w.folders, ctx.Err()
}

// HasFiles reports whether dir is a folder with something in it that is not hidden.
func HasFiles(dir string) bool {
	children, _ := os.ReadDir(dir)
	return slices.ContainsFunc(children, visible)
}

func visible(e fs.DirEntry) bool {
	name := e.Name()
	return !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "~$") && !strings.HasSuffix(name, ".msf") && !slices.Contains([]string{"thumbs.db", "desktop.ini"}, strings.ToLower(name))
}

type walker struct {
	excludes Rules
	skip     func(string) bool
	seen     map[string]bool // by real path
	links    []link
	found    []Entry
	folders  []string
}

type link struct {
	path  string
	rules Rules
}

func (w *walker) note(path string, err error) {
	if err != nil && !errors.Is(err, ErrEmpty) {
		w.found = append(w.found, Entry{Path: path, Err: err})
	}
}

func (w *walker) visit(ctx context.Context, path, real string, rules Rules) error {
	if ctx.Err() != nil || w.seen[real] {
		return nil
	}
	w.seen[real] = true
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		w.found = append(w.found, Entry{Path: path, Info: info})
		return nil
	}
	children, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	w.folders = append(w.folders, path)
	if rules, err = rules.with(path); err != nil {
		return err
	}
	if !slices.ContainsFunc(children, visible) {
		return ErrEmpty
	}
	all := slices.Concat(rules, w.excludes)
	for _, child := range children {
		name, childReal := filepath.Join(path, child.Name()), filepath.Join(real, child.Name())
		folder, linked := child.IsDir(), child.Type()&fs.ModeSymlink != 0
		if linked {
			target, err := os.Stat(name)
			folder = err == nil && target.IsDir()
		}
		switch {
		case !visible(child) || w.skip(name) || all.ignore(name, folder):
			w.seen[childReal] = w.seen[childReal] || !linked && visible(child) // nor through a link
		case linked:
			w.links = append(w.links, link{name, rules})
		default:
			w.note(name, w.visit(ctx, name, childReal, rules))
		}
	}
	return nil
}
