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
		head := make([]byte, 64)
		if _, err := io.ReadFull(stream, head[:min(max(stream.Size, 0), 64)]); err != nil {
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
