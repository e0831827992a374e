package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/models"
)

// What each stage of a question is called while it runs.
var doing = map[string]string{
	"retrieve": "searching", "shortlist": "choosing passages", "rerank": "reading and scoring the passages",
	"note": "taking notes", "answer": "answering", "judge": "checking against the source", "rewrite": "looking for what is missing",
	"followup": "rewording the follow-up", "expand": "writing further searches", "load": "waiting for the model", "waiting": "waiting for another gloss process", "linking": "linking vectors",
	"indexing": "indexing words", "rewriting": "rewriting the index",
}

// progress shows events on standard error. A terminal gets one line that is
// redrawn. A pipe or a log gets only notices, and long work now and then.
type progress struct {
	out      io.Writer
	terminal bool

	title  string
	bar    *progressbar.ProgressBar
	logged time.Time
	// When the stage began, and how much was done by then.
	began time.Time
	from  int64
}

func newProgress(out io.Writer) *progress {
	file, ok := out.(*os.File)
	return &progress{out: out, terminal: ok && term.IsTerminal(int(file.Fd()))}
}

// say prints a line that stays.
func (p *progress) say(format string, args ...any) {
	p.clear()
	fmt.Fprintln(p.out, printable(fmt.Sprintf(format, args...)))
}

// clear removes the line that is being redrawn.
func (p *progress) clear() {
	if p.bar != nil {
		fmt.Fprint(p.out, "\r\033[K")
	}
	p.bar, p.title = nil, ""
}

func (p *progress) event(e engine.Event) {
	switch {
	case e.Notice != "":
		p.say("Note: %s.", e.Notice)
	case e.Step == nil:
		p.stage(e)
	case e.Stage == "shortlist" && p.terminal:
		p.say("Found for “%s”:", excerpt(e.Step.Query, 100))
		for _, passage := range e.Step.Passages {
			p.say("  %s", where(passage.Source))
		}
	}
}

func (p *progress) stage(e engine.Event) {
	title, bytes := e.Stage, e.Stage == "downloading" || e.Stage == "verifying" || e.Stage == "converting" || strings.HasSuffix(e.Stage, "packing")
	if doing[e.Stage] != "" {
		title = doing[e.Stage]
	} else if bytes || e.Stage == "loading" {
		title = strings.TrimSpace(title + " " + e.Subject)
	}
	if !p.terminal {
		p.log(title, e, bytes)
		return
	}
	if title != p.title || e.Total > 0 && e.Total != p.bar.GetMax64() {
		p.clear()
		p.title, p.bar = title, progressbar.NewOptions64(max(e.Total, 1),
			progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(printable(title)), progressbar.OptionSetWidth(20),
			progressbar.OptionShowBytes(bytes), progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionUseANSICodes(true))
		fmt.Fprint(p.out, printable(title), "…")
	}
	if e.Parts > 1 || p.bar.State().Description != printable(title) {
		p.bar.Describe(printable(title + within(e)))
	}
	if e.Total > 0 {
		p.bar.Set64(e.Done)
	}
}

func (p *progress) log(title string, e engine.Event, bytes bool) {
	const every = 15 * time.Second
	changed := title != p.title
	if changed {
		p.title, p.logged, p.began, p.from = title, time.Now(), time.Now(), e.Done
	}
	if !(changed && (bytes || e.Stage == "waiting") || e.Total > 0 && time.Since(p.logged) > every) {
		return
	}
	switch p.logged = time.Now(); {
	case e.Total == 0:
		fmt.Fprintln(p.out, title)
	case bytes:
		fmt.Fprintf(p.out, "%s: %s of %s%s\n", title, humanize.Bytes(uint64(e.Done)), humanize.Bytes(uint64(e.Total)), p.estimate(e))
	default:
		fmt.Fprintf(p.out, "%s%s: %d of %d%s\n", title, within(e), e.Done, e.Total, p.estimate(e))
	}
}

// within says how far the reading of one long file has come.
func within(e engine.Event) string {
	if e.Parts <= 1 {
		return ""
	}
	return fmt.Sprintf(" %s (%d%%)", printable(excerpt(filepath.Base(e.Subject), 24)), 100*e.Part/e.Parts)
}

// estimate takes the rest of a stage to go as fast as it has gone.
func (p *progress) estimate(e engine.Event) string {
	done := float64(e.Done) + float64(e.Part)/float64(max(e.Parts, 1))
	if done <= float64(p.from) {
		return ""
	}
	left := time.Duration(float64(time.Since(p.began)) * (float64(e.Total) - done) / (done - float64(p.from)))
	return fmt.Sprintf(", about %v left", left.Round(time.Second))
}

// quietEvent is event for a run of many questions, which does not list the
// passages of each.
func (p *progress) quietEvent(e engine.Event) {
	if e.Step == nil {
		p.event(e)
	}
}

func (p *progress) modelEvent(m models.Progress) {
	p.event(engine.Event{Stage: m.Stage, Subject: m.Model, Done: m.Done, Total: m.Total, Notice: m.Notice})
}
