// Package report draws evaluations as a page that needs nothing else.
package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"

	"github.com/gloss/gloss/engine"
)

//go:embed page.html plot.svg
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"score": func(x *float64) string { return fmt.Sprintf("%.2f", *x) },
}).ParseFS(files, "*"))

// Page is a table of runs, plots, and traces.
type Page struct {
	Measures  []string
	Runs      []Run
	Plots     []Plot
	Questions []Question
}

// Run is a row. It has a cell for each measure: the mean, and the paired difference.
type Run struct {
	Name, Settings string
	N              int
	Cells          [][2]string
	Warnings       []string
}

// Question has a trace from each run that asked it.
type Question struct {
	ID, Text string
	Answers  []string
	Traces   []Trace
}

// Trace is what became of a question in a run.
type Trace struct {
	Run, Error string
	Right      bool
	F1         *float64
	Seconds    float64
	Reward     *engine.Reward
	Answer     *engine.Answer
	Ranking    []string
}

// Write writes the page as HTML.
func (p Page) Write(w io.Writer) error { return templates.ExecuteTemplate(w, "page.html", p) }
