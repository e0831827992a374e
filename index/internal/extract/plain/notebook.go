package plain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/structure"
)

// lines is a notebook's text, which is a string or a list of them. Any other value is none.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	var parts []string
	if json.Unmarshal(data, (*string)(l)) != nil && json.Unmarshal(data, &parts) == nil {
		*l = lines(strings.Join(parts, ""))
	}
	return nil
}

type notebookCell struct {
	Type    string `json:"cell_type"`
	Source  lines
	Outputs []struct {
		Text          lines
		Data          map[string]lines
		Ename, Evalue string
	}
}

var (
	colourCode = regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]")
	// object matches what Python prints for a thing that it draws.
	object = regexp.MustCompile(`^\[?<[^\n]*>\]?$`)
)

// ReadNotebook reads a Jupyter notebook: its text, its code, and what that printed.
var ReadNotebook = content.Decoded(func(ctx context.Context, src content.Source, text string) content.Result {
	var notebook struct{ Cells []notebookCell }
	if err := json.Unmarshal([]byte(text), &notebook); err != nil || notebook.Cells == nil {
		return content.Broken("notebook", cmp.Or(err, errors.New("it has no cells, or is older than format 4"))).Result()
	}
	var m markdown
	for i, cell := range notebook.Cells {
		place := fmt.Sprintf("cell %d", i+1)
		if m.Mark(content.Mark{Place: place}); cell.Type == "markdown" {
			m.read(content.Tidy(string(cell.Source))+"\n\n", 0)
			continue
		}
		m.Within(structure.Code, func() { m.Paragraph(string(cell.Source)) })
		m.Mark(content.Mark{Place: place + ", output"})
		for _, out := range cell.Outputs {
			if page := out.Data["text/html"]; strings.Contains(string(page), "<table") {
				for _, d := range src.Nested(ctx, "output.html", []byte(page)).Documents {
					m.Include(d)
				}
			} else if printed := cmp.Or(out.Data["text/markdown"], out.Data["text/plain"], out.Text, lines(strings.Trim(out.Ename+": "+out.Evalue, ": "))); !object.MatchString(string(printed)) {
				m.Within(structure.Code, func() { m.Paragraph(colourCode.ReplaceAllString(string(printed), "")) })
			}
		}
	}
	return content.Of(m.Document(m.title))
})
