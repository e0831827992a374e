package sheet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// ReadXLSX reads a workbook: every sheet, hidden or not, with its values as they are shown.
func ReadXLSX(_ context.Context, src content.Source) content.Result {
	f, problem := openWorkbook(src.Data)
	if problem != nil {
		return problem.Result()
	}
	defer f.Close()
	dropStruckRuns(f)
	b := content.Builder{DecimalPoints: true}
	var problems []content.Problem
	parts, names := sheetParts(f), f.GetSheetList()
	if len(names) == 0 {
		return content.Broken("XLSX", errors.New("it has no sheets")).Result()
	}
	for i, name := range names {
		p := writeSheet(&b, f, name, parts[name], func() { src.Step(i, len(names)) })
		if b.Len() > content.MaxText {
			return tooMuchText().Result()
		} else if p != nil {
			p.Cause = "sheet " + name + ": " + p.Cause
			problems = append(problems, *p)
		}
	}
	d := b.Document("")
	if props, err := f.GetDocProps(); err == nil {
		d.Title = content.OneLine(content.Tidy(props.Title))
		d.Date, _ = time.Parse(time.RFC3339, props.Modified)
	}
	if len(d.Sections) == 0 && len(problems) > 0 {
		return content.Result{Problems: problems}
	}
	return content.Result{Documents: []content.Document{d}, Problems: problems}
}

func openWorkbook(data []byte) (*excelize.File, *content.Problem) {
	// A locked workbook is wrapped in the container of the old format.
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		if bytes.Contains(data, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")) {
			return nil, content.Protected()
		}
		return nil, &content.Problem{Reason: content.Damaged, Cause: "it is in Excel's old format, not XLSX", Remedy: "rename it to end in .xls, or save it again as XLSX"}
	}
	f, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		// With equal limits nothing is unpacked to disk, where a killed process would leave it.
		UnzipSizeLimit:    content.MaxUnpacked,
		UnzipXMLSizeLimit: content.MaxUnpacked,
		// The short date follows the viewer's country. This form is read alike in all.
		ShortDatePattern: "yyyy-mm-dd",
		// Without a culture, the built-in East Asian date formats give day numbers.
		CultureInfo: excelize.CultureNameZhCN,
	})
	switch {
	case err == nil:
		return f, nil
	case strings.Contains(err.Error(), "unzip size exceeds"):
		return nil, content.Over("%d MiB when unpacked", content.MaxUnpacked>>20)
	}
	return nil, content.Broken("XLSX", err)
}

// writeSheet writes as much of a sheet as can be read.
func writeSheet(b *content.Builder, f *excelize.File, name, part string, step func()) *content.Problem {
	layout, damage := layoutOf(partOf(f, part), struckStyles(f), step)
	step()
	g, problem := readGrid(f, name, layout.struck, step)
	if problem != nil {
		return problem
	}
	rows, problem := g.table(layout)
	if problem != nil {
		return problem
	}
	comments, err := f.GetComments(name)
	boxes := textBoxes(f, part)
	if len(rows)+len(comments)+len(boxes) > 0 {
		place, heading := "sheet "+name, name
		if visible, err := f.GetSheetVisible(name); err == nil && !visible {
			heading += " (hidden sheet)"
		}
		b.Mark(content.Mark{Place: place})
		b.Heading(1, heading)
		if problem := writeTables(b, rows); problem != nil {
			return problem
		}
		for _, c := range comments {
			b.Mark(content.Mark{Place: place + ", cell " + c.Cell})
			b.Paragraph("Comment on " + c.Cell + ": " + commentText(c))
		}
		for _, text := range boxes {
			b.Mark(content.Mark{Place: place + ", text box"})
			b.Paragraph(text)
		}
	}
	if err := errors.Join(damage, err); err != nil {
		return content.Broken("XLSX", err)
	}
	if n := len(layout.uncomputed); n > 0 {
		return &content.Problem{
			Reason: content.BadRecord,
			Cause:  fmt.Sprintf("the formula in cell %s%s was saved without its result", layout.uncomputed[0], andMore(n-1)),
			Remedy: "open the workbook in a spreadsheet program and save it again",
		}
	}
	return nil
}

func commentText(c excelize.Comment) string {
	text := c.Text
	for _, run := range c.Paragraph {
		text += run.Text
	}
	// A thread is stored for older programs below a notice, which ends with this link.
	if _, thread, ok := strings.Cut(text, "linkid=870924"); ok {
		text = strings.TrimPrefix(strings.TrimSpace(thread), "Comment:")
	}
	return content.OneLine(text)
}
