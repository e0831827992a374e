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

// braces are plain characters to git.
var braces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

// Parse returns the rules of some lines in git's syntax, for what is under base.
// As in git, a malformed pattern matches nothing; the error names it.
func Parse(base string, lines ...string) (rules Rules, err error) {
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
		if r.glob = braces.Replace(strings.TrimPrefix(glob, "/")); !doublestar.ValidatePattern(r.glob) {
			err = fmt.Errorf("the pattern %q is malformed; write it as in .gitignore, with \\ before a plain [", line)
			continue
		}
		rules = append(rules, r)
	}
	return rules, err
}

// with returns the rules, followed by those of dir's own IgnoreFile.
func (rules Rules) with(dir string) (Rules, error) {
	source, err := text.ReadFile(filepath.Join(dir, IgnoreFile))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return rules, nil
	}
	own, _ := Parse(dir, strings.Split(source, "\n")...)
	return slices.Concat(rules, own), err
}

// inherited returns the rules of the IgnoreFiles above path. Those may be another user's, and unreadable.
func inherited(path string) Rules {
	parent := filepath.Dir(path)
	if parent == path {
		return nil
	}
	rules, _ := inherited(parent).with(parent)
	return rules
}

func (rules Rules) ignore(path string, folder bool) bool {
	for _, r := range slices.Backward(rules) {
		if rel, under := strings.CutPrefix(path, r.base); under && (folder || !r.onFolder) && doublestar.MatchUnvalidated(r.glob, rel) {
			return !r.keep
		}
	}
	return false
}
