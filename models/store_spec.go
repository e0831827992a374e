package models

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gloss/gloss/models/internal/hub"
	"github.com/gloss/gloss/models/internal/safetensors"
)

// Folders of models from outside the catalogue begin with one of these.
const (
	hubPrefix   = "hub--"
	localPrefix = "local--"
)

var hubName = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?(?::(.+\.gguf))?$`)

// A source is what a spec means. Either path or repo is set.
type source struct {
	name        string
	role        Role
	quant       string
	fingerprint string
	id          string // its folder in the store; empty if it is used where it lies

	path string

	repo, revision string
	file           string // the GGUF file that a hub name asks for
	entry          Entry
}

func (m source) inCatalogue() bool { return m.entry.Name != "" }

// pinned returns the files of a catalogue model.
func (m source) pinned() (files []hub.File) {
	for _, f := range m.entry.Files {
		files = append(files, hub.File{Name: f.Name, Size: f.Size, SHA256: f.SHA256})
	}
	return files
}

// resolve uses neither the network nor the store.
func resolve(role Role, spec string) (source, error) {
	if defaultQuant[role] == "" {
		return source{}, fmt.Errorf("there is no role %q: use generator, reranker, embedder, cross-encoder or judge", role)
	}
	if e, ok := lookup(spec); ok {
		if !e.suits(role) {
			return source{}, fmt.Errorf("%s cannot be the %s, since its role is %s: use one of %s", e.Name, role, e.Role, namesFor(role))
		}
		return fromEntry(e), nil
	}
	info, err := os.Stat(spec)
	if err == nil {
		m, err := fromPath(role, spec, info)
		if err != nil {
			return source{}, fmt.Errorf("%s %s: %w", role, spec, err)
		}
		return m, nil
	}
	if errors.Is(err, fs.ErrPermission) {
		return source{}, fmt.Errorf("%s: %w", role, err)
	}
	// models/a.gguf is a mistyped path, not a repository.
	if parts := hubName.FindStringSubmatch(spec); parts != nil && filepath.Ext(parts[1]) != ".gguf" {
		return fromHub(role, spec, parts[1], cmp.Or(parts[2], "main"), parts[3])
	}
	return source{}, fmt.Errorf("%s %q is not a file, a folder, a hub name (OWNER/REPO) or a model of the catalogue, which has %s", role, spec, namesFor(role))
}

func fromEntry(e Entry) source {
	parts := []string{e.Quant, e.QueryPrefix, e.PassagePrefix}
	for _, f := range e.Files {
		parts = append(parts, f.Name, f.SHA256)
	}
	return source{
		name: e.Name, id: e.Name, role: e.Role, quant: e.Quant, fingerprint: fingerprint(parts...),
		repo: e.Repo, revision: e.Commit, entry: e,
	}
}

func fromHub(role Role, spec, repo, revision, file string) (source, error) {
	if file != "" && !role.takesGGUF() {
		return source{}, fmt.Errorf("%s %s: %w", role, spec, wrongKind(role, "it is a GGUF file"))
	}
	m := source{name: spec, role: role, quant: defaultQuant[role], repo: repo, revision: revision, file: file}
	m.fingerprint = fingerprint(m.quant, strings.ToLower(repo), revision, file)
	m.id = hubPrefix + strings.ToLower(strings.Replace(repo, "/", "--", 1)) + "--" + m.fingerprint[:8]
	return m, nil
}

func fromPath(role Role, spec string, info fs.FileInfo) (m source, err error) {
	m = source{name: spec, role: role}
	if m.path, err = filepath.Abs(spec); err != nil {
		return m, err
	}
	switch graph := onnxGraph(m.path); {
	case info.Mode().IsRegular() && role.takesGGUF():
		m.fingerprint, err = sample(m.path)
	case !info.IsDir():
		err = wrongKind(role, "it is not a folder or a file of the right kind")
	case graph != "" && !role.takesGGUF():
		m.fingerprint, err = sampleFolder(m.path, onnxFiles(m.path, graph), "")
	default:
		var weights []string
		if weights, err = safetensors.Files(m.path); err != nil {
			return m, wrongKind(role, err.Error())
		}
		m.quant = defaultQuant[role]
		if m.fingerprint, err = sampleFolder(m.path, weights, m.quant); err == nil {
			m.id = localPrefix + m.fingerprint
		}
	}
	return m, err
}
