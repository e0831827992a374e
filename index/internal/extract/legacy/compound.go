package legacy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/richardlehane/mscfb"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// inspectCompound looks at the streams in the container of Word, Excel and PowerPoint 97.
func inspectCompound(format string, data []byte) (found finding, problem *content.Problem) {
	container, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return found, content.Broken(format, err)
	}
	for _, stream := range container.File {
		if len(stream.Path) > 0 { // it belongs to an embedded object
			continue
		}
		head, err := headOf(stream, len(data))
		if err != nil {
			return found, content.Broken(format, err)
		}
		locked := false
		switch strings.ToLower(stream.Name) {
		case "encryptedpackage":
			locked = true
		case "worddocument":
			found.is, locked = ".doc", head[11]&1 != 0 // fEncrypted
		case "current user":
			locked = binary.LittleEndian.Uint32(head[12:]) == 0xF3D1C4DF // headerToken
		case "powerpoint document":
			found.is = ".ppt"
		case "workbook", "book":
			found.is, found.encrypted = ".xls", hasFilePass(head)
		}
		if locked {
			return found, content.Protected()
		}
	}
	if found.is == "" {
		return found, content.Broken(format, errors.New("it holds no document, workbook or presentation"))
	}
	return found, nil
}

// headOf returns the first bytes of a stream, padded with zeros, if all of it is there.
// Of a file that is cut short, LibreOffice reads a part without a word.
func headOf(stream *mscfb.File, fileSize int) ([]byte, error) {
	const size = 64
	if stream.Size < 0 || stream.Size > int64(fileSize) {
		return nil, io.ErrUnexpectedEOF
	}
	whole := make([]byte, max(stream.Size, size))
	_, err := io.ReadFull(stream, whole[:stream.Size])
	return whole[:size], err
}

// hasFilePass reports whether the first records of a workbook say that the rest is encrypted.
func hasFilePass(records []byte) bool {
	for len(records) >= 4 {
		if binary.LittleEndian.Uint16(records) == 0x002F {
			return true
		}
		records = records[min(len(records), 4+int(binary.LittleEndian.Uint16(records[2:]))):]
	}
	return false
}
