package mail

import (
	"bytes"
	"encoding/binary"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

func wide(s string) string {
	s, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(s)
	return s
}

// compound writes a compound file of a few short streams, by their paths. See [MS-CFB].
func compound(streams map[string]string) []byte {
	const sector, small, each, end, free = 512, 64, 16, 0xFFFFFFFE, 0xFFFFFFFF
	// The header and the two tables of sectors are followed by the directory and the small sectors, each of a fixed length.
	const table, smallTable, directory, smalls = sector, 2 * sector, 3 * sector, (3 + each) * sector
	data := make([]byte, smalls+each*sector)
	put := func(at int, values ...uint32) {
		for i, v := range values {
			binary.LittleEndian.PutUint32(data[at+4*i:], v)
		}
	}
	chain := func(table, first, n int) {
		for i := first; i < first+n; i++ {
			put(table+4*i, uint32(i+1))
		}
		put(table+4*(first+n-1), end)
	}
	copy(data, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
	copy(data[80:], bytes.Repeat([]byte{0xFF}, directory-80))
	put(24, 0x0003003E, 0x0009FFFE, 6, 0, 0, 1, 2, 0, 4096, 1, 1, end, 0, 0)
	put(table, 0xFFFFFFFD, end)
	chain(table, 2, each)
	chain(table, 2+each, each)
	entries, used := map[string]int{}, 0
	var add func(name string, kind, start, size int)
	add = func(name string, kind, start, size int) {
		parent := path.Dir(name)
		if _, ok := entries[parent]; !ok && name != "." {
			add(parent, 1, 0, 0)
		}
		id := len(entries)
		at, base := directory+128*id, wide(path.Base(name))
		copy(data[at:], base)
		put(at+64, uint32(len(base)+2|kind<<16), free, free, free)
		put(at+116, uint32(start), uint32(size))
		if entries[name] = at; id > 0 { // it becomes the first child, with the others on its right
			copy(data[at+72:], data[entries[parent]+76:][:4])
			put(entries[parent]+76, uint32(id))
		}
	}
	add(".", 5, 2+each, each*sector)
	for _, name := range slices.Sorted(maps.Keys(streams)) {
		n := (len(streams[name]) + small - 1) / small
		add(name, 2, used, len(streams[name]))
		copy(data[smalls+used*small:], streams[name])
		chain(smallTable, used, n)
		used += n
	}
	return data
}

// fixed writes a list of one property, after a header of some size.
func fixed(header int, tag uint16, value uint64) string {
	list := binary.LittleEndian.AppendUint16(make([]byte, header+2), tag)
	return string(binary.LittleEndian.AppendUint64(append(list, 0, 0, 0, 0), value))
}

const text, attached = "__substg1.0_", "__attach_version1.0_#0000000"

func saved() []byte {
	return compound(map[string]string{
		fixedStream:       fixed(32, sentTime, uint64(time.Date(2026, 5, 4, 9, 0, 0, 0, time.UTC).Unix()+11_644_473_600)*1e7),
		text + "0037001F": wide("水泵"), text + "0C1A001F": wide("Stores"), text + "5D01001F": wide("s@example.org"), text + "1000001F": wide("It leaks."),
		"__recip_version1.0_#00000000/" + fixedStream: fixed(8, recipientKind, 2), "__recip_version1.0_#00000000/" + text + "3003001F": wide("c@example.org"),
		attached + "0/" + text + "3707001F": wide("quote.txt"), attached + "0/" + text + "37010102": "A seal costs 40.",
	})
}

func TestOutlooksMessage(t *testing.T) {
	d := contenttest.One(t, ReadMSG, "a.msg", saved())
	contenttest.At(t, d, "A seal", "attachment quote.txt, line 1", "quote.txt")
	if d.Title != "水泵" || d.Date.Format(time.DateTime) != "2026-05-04 09:00:00" || !strings.Contains(d.Text, "It leaks.") ||
		!strings.Contains(d.Text, "From: Stores <s@example.org>") || !strings.Contains(strings.Join(d.Fields["cc"], ""), "c@example.org") {
		t.Errorf("got %+v", d)
	}
	if d := contenttest.One(t, ReadMSG, "a.msg", compound(map[string]string{fixedStream: fixed(32, messageCodePage, 936), text + "1000001E": "\xba\xcf\xcd\xac"})); !strings.Contains(d.Text, "合同") {
		t.Errorf("in GBK it is %q", d.Text)
	}
	contenttest.Refused(t, ReadMSG, "rtf.msg", compound(map[string]string{fixedStream: fixed(32, 0, 0), text + "10090102": "LZFu"}), content.Unsupported)
	contenttest.Refused(t, ReadMSG, "word.msg", compound(map[string]string{"WordDocument": "a"}), content.Damaged)
	contenttest.Refused(t, ReadMSG, "cut.msg", saved()[:4000], content.Damaged)
}

func FuzzMSG(f *testing.F) {
	f.Add(saved())
	f.Fuzz(func(t *testing.T, data []byte) { contenttest.Read(t, ReadMSG, contenttest.Source("a.msg", data)) })
}
