package walk

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gloss/gloss/internal/text"
)

// IgnoreFile holds patterns, as .gitignore does, for its folder and all under it.
const IgnoreFile = ".glossignore"

// Rules say what to leave out. The last one that matches decides.
type Rules []rule

type rule struct {
	base, glob     string
	keep, onFolder bool
}

// ErrRules is wrapped when an IgnoreFile cannot be read or has a malformed line. What it
// was meant to keep out is then unknown, so nothing under it is listed.
var ErrRules = errors.New("cannot be used")

// Parse returns the rules of some lines in git's syntax, for what is under base.
func Parse(base string, lines ...string) (rules Rules, _ error) {
	for _, line := range lines {
		glob := strings.TrimRight(line, " ")
		if strings.HasSuffix(glob, `\`) && glob != line {
			glob += " "
		}
		r := rule{base: strings.TrimSuffix(base, "/") + "/"}
		glob, r.keep = strings.CutPrefix(glob, "!")
		if glob, r.onFolder = strings.CutSuffix(glob, "/"); glob == "" || line[0] == '#' {
			continue
		}
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		} else if strings.HasSuffix(glob, "/**") {
			glob += "/*"
		}
		var ok bool
		if r.glob, ok = translate(strings.TrimPrefix(glob, "/")); !ok {
			return nil, fmt.Errorf("the pattern %q is malformed; write it as in .gitignore, with \\ before a plain [", line)
		}
		rules = append(rules, r)
	}
	return rules, nil
}

// with returns the rules, followed by those of dir's own IgnoreFile.
func (rules Rules) with(dir string) (Rules, error) {
	source, err := text.ReadFile(filepath.Join(dir, IgnoreFile))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return rules, nil
	}
	var own Rules
	if err == nil {
		own, err = Parse(dir, strings.Split(source, "\n")...)
	}
	if err != nil {
		return rules, fmt.Errorf("%s %w: %w", filepath.Join(dir, IgnoreFile), ErrRules, err)
	}
	return slices.Concat(rules, own), nil
}

// inherited returns the rules of the IgnoreFiles above path, but for another user's that cannot be read.
func inherited(path string) (Rules, error) {
	parent := filepath.Dir(path)
	if parent == path {
		return nil, nil
	}
	rules, err := inherited(parent)
	if err == nil {
		rules, err = rules.with(parent)
	}
	if errors.Is(err, fs.ErrPermission) {
		err = nil
	}
	return rules, err
}

func (rules Rules) ignore(path string, folder bool) bool {
	for _, r := range slices.Backward(rules) {
		if rel, under := strings.CutPrefix(path, r.base); under && (folder || !r.onFolder) && doublestar.MatchUnvalidated(r.glob, rel) {
			return !r.keep
		}
	}
	return false
}
