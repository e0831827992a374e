// Package archive reads ZIP files. Each member is a document, whose ID is its name.
package archive

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

const maxMembers = 10_000

// ReadZIP reads the members of an archive, in its order.
func ReadZIP(ctx context.Context, src content.Source) content.Result {
	z, err := zip.NewReader(bytes.NewReader(src.Data), int64(len(src.Data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return content.Broken("ZIP", err).Result()
	}
	members := slices.DeleteFunc(z.File, isLitter)
	if len(members) > maxMembers {
		return content.Over("%d files in an archive", maxMembers).Result()
	}
	var all content.Result
	var problems content.Problems
	text, left, ids := 0, uint64(content.MaxUnpacked), map[string]int{}
	for i, m := range members {
		name, encoding, unnamed := nameOf(m, i+1, src.Encoding)
		if unnamed != nil {
			problems.Add("the name of "+name, *unnamed)
		}
		problem := src.Check(name, int64(min(m.UncompressedSize64, 1<<62)))
		if problem == nil && (m.UncompressedSize64 > left || text > content.MaxText) {
			problem = content.Over("%d MiB when unpacked, or %d MiB of text", content.MaxUnpacked>>20, content.MaxText>>20)
		}
		if problem != nil {
			problems.Add(name, *problem)
			continue
		}
		left -= m.UncompressedSize64
		r := readMember(ctx, src, m, name)
		problems.Add(name, r.Problems...)
		for _, d := range r.Documents {
			d = d.Within(name)
			d.ID, d.Line = strings.TrimSuffix(name+"/"+d.ID, "/"), len(all.Documents)+1
			if ids[d.ID]++; ids[d.ID] > 1 {
				d.ID += fmt.Sprintf(" (%d of member %d)", ids[d.ID], i+1)
			}
			if d.Date.IsZero() && m.Modified.Year() > 1980 {
				d.Date = m.Modified
			}
			d.Title = cmp.Or(d.Title, strings.TrimSuffix(path.Base(name), path.Ext(name)))
			all.Documents, text = append(all.Documents, d), text+len(d.Text)
		}
		all.OCRPages, all.Encoding = all.OCRPages+r.OCRPages, cmp.Or(all.Encoding, r.Encoding, encoding)
		src.Step(i+1, len(members))
	}
	all.Problems = problems.List()
	return all
}

func isLitter(m *zip.File) bool {
	return m.FileInfo().IsDir() || !m.Mode().IsRegular() || slices.ContainsFunc(strings.Split(m.Name, "/"), func(step string) bool {
		return step == "__MACOSX" || strings.HasPrefix(step, "~$") || strings.HasPrefix(step, ".") && strings.Trim(step, ".") != "" ||
			strings.EqualFold(step, "thumbs.db") || strings.EqualFold(step, "desktop.ini")
	})
}

// nameOf returns the name of the nth member. One that is not UTF-8 is in the encoding given, which
// is then returned as used; failing that, the member is known by its number.
func nameOf(m *zip.File, n int, encoding string) (name, used string, problem *content.Problem) {
	name, used, problem = content.Decode([]byte(cmp.Or(unicodeName(m.Extra), m.Name)), encoding)
	if problem != nil {
		return fmt.Sprintf("member %d%s", n, strings.ToValidUTF8(path.Ext(m.Name), "")), "", problem
	}
	return content.OneLine(strings.ReplaceAll(name, `\`, "/")), used, nil
}

// unicodeName returns the name in Info-ZIP's Unicode Path field, which WinRAR and 7-Zip add.
func unicodeName(extra []byte) string {
	const tag, versionAndChecksum = 0x7075, 5
	for len(extra) >= 4 {
		end := min(len(extra), 4+int(binary.LittleEndian.Uint16(extra[2:])))
		if binary.LittleEndian.Uint16(extra) == tag && end > 4+versionAndChecksum {
			return string(extra[4+versionAndChecksum : end])
		}
		extra = extra[end:]
	}
	return ""
}

func readMember(ctx context.Context, src content.Source, m *zip.File, name string) content.Result {
	if m.Flags&1 != 0 {
		return content.Protected().Result()
	}
	r, err := m.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return (&content.Problem{Reason: content.Unsupported, Cause: "it is compressed in another way than Deflate", Remedy: "unpack the archive, and add its files"}).Result()
	} else if err != nil {
		return content.Broken("ZIP", err).Result()
	}
	defer r.Close()
	data, err := io.ReadAll(r) // archive/zip fails on a member that is longer than it says
	if err != nil {
		return content.Broken("ZIP", err).Result()
	}
	return src.Nested(ctx, path.Base(name), data)
}
