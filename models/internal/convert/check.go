package convert

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"os"

	"github.com/ollama/ollama/fs/gguf"
)

// valueSizes holds the width of each fixed-size type of metadata value.
var valueSizes = map[uint64]uint64{0: 1, 1: 1, 2: 2, 3: 2, 4: 4, 5: 4, 6: 4, 7: 1, 10: 8, 11: 8, 12: 8}

var errHeader = errors.New("its header is cut off or damaged")

// CheckGGUF returns an error unless path is a GGUF file that is long enough
// for all its tensors. It reads only the header.
func CheckGGUF(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	s := &scanner{r: bufio.NewReaderSize(f, 64<<10), size: uint64(info.Size())}
	if string(s.bytes(4)) != magic {
		return fmt.Errorf("%s is not a GGUF file", path)
	}
	if v := s.number(4); s.err == nil && v != 2 && v != version {
		return fmt.Errorf("%s is of GGUF version %d; use a file of version 2 or 3", path, v)
	}
	need := s.length()
	if s.err != nil {
		return fmt.Errorf("%s: %w; download or copy it again", path, s.err)
	}
	if need > s.size {
		return fmt.Errorf("%s is truncated: it has %d of %d bytes; download or copy it again", path, s.size, need)
	}
	return nil
}

// A scanner walks a header without allocating by the counts in it, as package
// gguf's reader would. After its first error it reads only zeros.
type scanner struct {
	r         *bufio.Reader
	pos, size uint64
	err       error
}

// length reads the header from its counts on, and returns where the last tensor ends.
func (s *scanner) length() uint64 {
	tensors, fields := s.number(8), s.number(8)
	align := uint64(alignment)
	for ; fields > 0 && s.err == nil; fields-- {
		isAlignment := string(s.bytes(s.number(8))) == "general.alignment"
		if kind := s.number(4); isAlignment && kind == valueUint32 {
			align = max(s.number(4), 1)
		} else if kind == valueArray {
			s.skipValues(s.number(4), s.number(8))
		} else {
			s.skipValues(kind, 1)
		}
	}
	var end uint64
	for ; tensors > 0 && s.err == nil; tensors-- {
		s.skip(s.number(8))
		var t gguf.TensorInfo
		rank := s.number(4)
		if rank > 4 {
			s.err = errHeader
		}
		for ; rank > 0 && s.err == nil; rank-- {
			t.Shape = append(t.Shape, s.number(8))
		}
		t.Type = gguf.TensorType(s.number(4))
		end = max(end, s.number(8)+uint64(t.NumBytes()))
	}
	return uint64(aligned(int64(s.pos), int64(align))) + end
}

func (s *scanner) skipValues(kind, count uint64) {
	width, fixed := valueSizes[kind]
	switch {
	case count > s.size || !fixed && kind != valueString:
		s.err = errHeader
	case fixed:
		s.skip(count * width)
	default:
		for ; count > 0 && s.err == nil; count-- {
			s.skip(s.number(8))
		}
	}
}

func (s *scanner) skip(n uint64) {
	if s.err == nil && n > s.size-s.pos {
		s.err = errHeader
	}
	if s.err == nil {
		_, s.err = s.r.Discard(int(n))
		s.pos += n
	}
}

// bytes returns the next n bytes, which stay valid until the next read.
func (s *scanner) bytes(n uint64) []byte {
	b, _ := s.r.Peek(int(min(n, uint64(s.r.Size())))) // skip reports a short read
	if s.skip(n); s.err != nil {
		return nil
	}
	return b
}

func (s *scanner) number(width uint64) uint64 {
	var b [8]byte
	copy(b[:], s.bytes(width))
	return binary.LittleEndian.Uint64(b[:])
}
