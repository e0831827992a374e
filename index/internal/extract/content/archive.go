package content

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// An Archive is the ZIP container of an office file or a book. It unpacks no more
// than MaxUnpacked bytes in all.
type Archive struct {
	format string
	parts  map[string]*zip.File // by name, in lower case
	left   uint64
}

// OpenArchive opens a file of a format, such as "DOCX".
func OpenArchive(format string, data []byte) (*Archive, *Problem) {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, Broken(format, err)
	}
	a := &Archive{format, map[string]*zip.File{}, MaxUnpacked}
	for _, f := range r.File {
		a.parts[partName(f.Name)] = f
	}
	return a, nil
}

func partName(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

// Has reports whether there is a part of that name, in any letter case.
func (a *Archive) Has(name string) bool { return a.parts[partName(name)] != nil }

// Read unpacks a part. A missing one is damage.
func (a *Archive) Read(name string) ([]byte, *Problem) {
	f := a.parts[partName(name)]
	if f == nil {
		return nil, Broken(a.format, fmt.Errorf("%s: %w", name, fs.ErrNotExist))
	}
	// archive/zip fails on a part that is longer than it says.
	if f.UncompressedSize64 > a.left {
		return nil, Over("%d MiB when unpacked", MaxUnpacked>>20)
	}
	a.left -= f.UncompressedSize64
	r, err := f.Open()
	if err != nil {
		return nil, Broken(a.format, err)
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, Broken(a.format, err)
	}
	return data, nil
}
