package models

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/models/internal/hub"
)

var (
	weightsFile = regexp.MustCompile(`^model(-\d+-of-\d+)?\.safetensors$`)
	splitGGUF   = regexp.MustCompile(`-\d{5}-of-\d{5}\.gguf$`)
	// Q4_0 comes first because the CPU kernels are fastest on it.
	preferredGGUF = []*regexp.Regexp{
		regexp.MustCompile(`(?i)(^|[-_./])q4_0\.gguf$`),
		regexp.MustCompile(`(?i)(^|[-_./])q4_k_m\.gguf$`),
	}
)

// buildFromHub fetches a model from outside the catalogue, checked against the
// hashes that the hub lists.
func (s *Store) buildFromHub(ctx context.Context, m source, work string) error {
	client, err := hub.FromEnv()
	if err != nil {
		return s.downloadError(ctx, m, err)
	}
	listed, err := client.List(ctx, m.repo, m.revision)
	if err != nil {
		return s.downloadError(ctx, m, fmt.Errorf("no such path exists, and the hub gave no list of files: %w", err))
	}
	files, ready, err := chooseFiles(m, listed)
	if err != nil {
		return err
	}
	// A branch can move between two tries, so each content has its own folder.
	var hashes []string
	for _, f := range files {
		hashes = append(hashes, f.Hash())
	}
	dir := filepath.Join(s.incomingDir(m.id), fingerprint(hashes...))

	if !ready {
		if err := s.gather(ctx, m, files, dir, convertedSize(m.quant, totalSize(files))); err != nil {
			return err
		}
		return s.convert(ctx, m, dir, work)
	}
	if err := s.gather(ctx, m, files, dir, 0); err != nil {
		return err
	}
	if m.role.takesGGUF() {
		return os.Rename(filepath.Join(dir, files[0].Name), modelPath(m.role, work))
	}
	if err := os.Remove(work); err != nil {
		return err
	}
	return os.Rename(dir, work)
}

// chooseFiles picks what to download, and says whether that needs no
// conversion. A ready model wins, since it works for any architecture.
func chooseFiles(m source, listed []hub.File) (files []hub.File, ready bool, err error) {
	named := func(names ...string) []hub.File {
		return filter(listed, func(name string) bool { return slices.Contains(names, name) })
	}
	weights := filter(listed, weightsFile.MatchString)
	if m.role.takesGGUF() {
		all := filter(listed, func(name string) bool {
			return path.Ext(name) == ".gguf" && !splitGGUF.MatchString(name) && !strings.HasPrefix(path.Base(name), "mmproj")
		})
		if file, ok := chooseGGUF(all, m.file); ok {
			return []hub.File{file}, true, nil
		}
		if len(all) > 0 && (m.file != "" || len(weights) == 0) {
			return nil, false, fmt.Errorf("name one of the repository's files as %s:FILE; it has %s", m.repo, fileNames(all))
		}
		if m.file != "" {
			return nil, false, wrongKind(m.role, "the repository has no GGUF file that is in one piece")
		}
	}
	if len(named(settingsFiles[:2]...)) == 2 {
		for _, graph := range onnxGraphs {
			if !m.role.takesGGUF() && len(named(graph)) > 0 {
				return slices.Concat(named(settingsFiles...), named(graph, graph+"_data", graph+".data")), true, nil
			}
		}
		if len(weights) > 0 {
			return slices.Concat(named(settingsFiles...), weights), false, nil
		}
	}
	return nil, false, wrongKind(m.role, "the repository has no model of the right kind")
}

func chooseGGUF(all []hub.File, wanted string) (hub.File, bool) {
	var found []hub.File
	switch {
	case wanted != "":
		found = filter(all, func(name string) bool { return name == wanted })
	case len(all) == 1:
		found = all
	default:
		for _, pattern := range preferredGGUF {
			found = append(found, filter(all, pattern.MatchString)...)
		}
	}
	if len(found) == 0 {
		return hub.File{}, false
	}
	return found[0], true
}

func filter(files []hub.File, keep func(name string) bool) []hub.File {
	return slices.DeleteFunc(slices.Clone(files), func(f hub.File) bool { return !keep(f.Name) })
}
