package plain

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/structure"
)

const (
	maxDepth = 200
	maxKey   = 200 // bytes of a value's path that are written before it
)

var errTooDeep = errors.New("too deep")

// A flattener writes each value of a JSON file on a line, after its keys. An
// object in an outermost list is a record, and no passage holds parts of two.
type flattener struct {
	content.Builder
	*json.Decoder
	text     string
	at, line int // an offset that has been read, and its line
	oneLine  bool
}

func readJSON(text string) content.Result {
	f := flattener{Decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1, oneLine: !strings.Contains(strings.TrimSpace(text), "\n")}
	f.UseNumber()
	for strings.TrimSpace(text[f.InputOffset():]) != "" {
		switch err := f.value("", "$", 0, false); {
		case errors.Is(err, errTooDeep):
			return content.Over("%d levels of nesting", maxDepth).Result()
		case err != nil:
			if errors.Is(err, io.EOF) {
				err = io.ErrUnexpectedEOF
			}
			return (&content.Problem{Reason: content.Damaged, Cause: fmt.Sprintf("it is not valid JSON after line %d (%v)", f.lineNow(), err),
				Remedy: "mend it or, if it has comments, name it .jsonc"}).Result()
		case f.Len() > content.MaxText:
			return content.Over("%d MiB of text", content.MaxText>>20).Result()
		}
		f.Close(0)
	}
	d := f.Document("")
	d.Blocks = structure.Blocks{{Kind: structure.Code, End: len(d.Text)}}
	return content.Of(d)
}

func (f *flattener) lineNow() int {
	end := int(f.InputOffset())
	f.at, f.line = end, f.line+strings.Count(f.text[f.at:end], "\n")
	return f.line
}

// value writes the next value. Its keys leave out the indexes that its path has.
func (f *flattener) value(keys, path string, depth int, inRecord bool) error {
	token, err := f.Token()
	if err != nil || token == nil {
		return err
	}
	if depth > maxDepth {
		return errTooDeep
	}
	if token != json.Delim('{') && token != json.Delim('[') {
		f.scalar(keys, path, fmt.Sprint(token))
		return nil
	}
	for i := 0; f.More(); i++ {
		if token == json.Delim('{') {
			var key json.Token
			if key, err = f.Token(); err == nil {
				err = f.value(tail(fmt.Sprint(keys, ".", key)), tail(fmt.Sprint(path, ".", key)), depth+1, inRecord)
			}
		} else {
			record := !inRecord && strings.HasPrefix(strings.TrimLeft(f.text[f.InputOffset():], ", \t\n"), "{")
			if record {
				f.Close(0)
			}
			if err = f.value(keys, fmt.Sprintf("%s[%d]", path, i), depth+1, inRecord || record); record {
				f.Close(0)
			}
		}
		if err != nil {
			return err
		}
	}
	_, err = f.Token()
	return err
}

func (f *flattener) scalar(keys, path, value string) {
	if strings.TrimSpace(value) == "" || f.Len() > content.MaxText {
		return
	}
	place := fmt.Sprintf("line %d", f.lineNow())
	if f.oneLine {
		place += ", " + content.OneLine(content.Tidy(path))
	}
	if keys != "" {
		value = strings.TrimPrefix(keys, ".") + ": " + value
	}
	f.Mark(content.Mark{Place: place})
	f.Write("- " + content.OneLine(value) + "\n")
}

func tail(path string) string { return strings.ToValidUTF8(path[max(0, len(path)-maxKey):], "") }
