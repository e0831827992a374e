package ocr

import (
	"bytes"
	"encoding/binary"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// tiffPages returns the offsets of a TIFF's pages, each as the file writes it, or
// none if data is no TIFF. The last may lie outside a file that was cut short.
func tiffPages(data []byte) (starts [][]byte, _ *content.Problem) {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte("II*\x00")):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte("MM\x00*")):
		order = binary.BigEndian
	default:
		return nil, nil
	}
	seen := map[int]bool{0: true}
	for link := 4; link+4 <= len(data); {
		at := int(order.Uint32(data[link:]))
		if seen[at] {
			break
		}
		if seen[at], starts = true, append(starts, data[link:link+4]); len(starts) > content.MaxPages {
			return nil, content.Over("%d pages", content.MaxPages)
		}
		if at+2 > len(data) {
			break
		}
		link = at + 2 + 12*int(order.Uint16(data[at:]))
	}
	return starts, nil
}

// tiffPage returns a copy of a TIFF that begins at another page, since the decoder reads only the first.
func tiffPage(data, start []byte) []byte {
	data = bytes.Clone(data)
	copy(data[4:], start)
	return data
}
