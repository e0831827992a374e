package main

import (
	"fmt"
	"io"
	"os"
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
	"load": "waiting for the model", "waiting": "waiting for another gloss process", "linking": "linking vectors",
}

// progress shows events on standard error. A terminal gets one line that is
// redrawn. A pipe or a log gets only notices, and long work now and then.
type progress struct {
	out      io.Writer
	terminal bool

	title  string
	bar    *progressbar.ProgressBar
	logged time.Time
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
	title, bytes := e.Stage, e.Stage == "downloading" || e.Stage == "verifying" || e.Stage == "converting"
	if doing[e.Stage] != "" {
		title = doing[e.Stage]
	} else if bytes || e.Stage == "loading" {
		title += " " + e.Subject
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
	if e.Total > 0 {
		p.bar.Set64(e.Done)
	}
}

func (p *progress) log(title string, e engine.Event, bytes bool) {
	const every = 15 * time.Second
	changed := title != p.title
	if changed {
		p.title, p.logged = title, time.Now()
	}
	if !(changed && (bytes || e.Stage == "waiting") || e.Total > 0 && time.Since(p.logged) > every) {
		return
	}
	switch p.logged = time.Now(); {
	case e.Total == 0:
		fmt.Fprintln(p.out, title)
	case bytes:
		fmt.Fprintf(p.out, "%s: %s of %s\n", title, humanize.Bytes(uint64(e.Done)), humanize.Bytes(uint64(e.Total)))
	default:
		fmt.Fprintf(p.out, "%s: %d of %d\n", title, e.Done, e.Total)
	}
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
