package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/gloss/gloss/engine"
)

// page is text for a person to read.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// table writes rows whose cells are separated by tabs.
func (p *page) table(rows ...string) {
	w := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, row)
	}
	w.Flush()
}

// quote writes a source's words under its place, line for line.
func (p *page) quote(mark string, s engine.Source, words string) {
	p.line("%s%s", mark, where(s))
	for line := range strings.Lines(words) {
		p.line("%s", strings.TrimRight("    "+line, " \r\n"))
	}
	const listed = 3
	for _, other := range s.Copies[:min(listed, len(s.Copies))] {
		p.line("  also in %s", where(other))
	}
	if more := len(s.Copies) - listed; more > 0 {
		p.line("  and in %d more, which --json lists", more)
	}
}

// where names a source's file and place.
func where(s engine.Source) string {
	name := shortPath(s.Path)
	if s.ID != "" && !strings.HasPrefix(s.Place, s.ID+",") { // the place in an archive names its member
		name += " #" + s.ID
	}
	name = fmt.Sprintf("%s, %s (%s)", name, s.Place, s.Heading)
	if s.Stale {
		name += " [stale: the file has changed or gone; run `gloss sync`]"
	}
	return name
}

// shortPath makes a path relative if it is under the working folder.
func shortPath(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

// excerpt returns the start of a text, on one line.
func excerpt(s string, characters int) string {
	runes := []rune(strings.Join(strings.Fields(s), " "))
	if len(runes) > characters {
		return string(runes[:characters]) + "…"
	}
	return string(runes)
}

// printable keeps a document's control characters from steering the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

func score(x *float64) string {
	if x == nil {
		return "-"
	}
	return fmt.Sprintf("%.2f", *x)
}

func flops(x *float64) string {
	if x == nil {
		return "unknown"
	}
	value, prefix := humanize.ComputeSI(*x)
	return strings.TrimSpace(humanize.Ftoa(math.Round(value*10)/10) + " " + prefix)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
