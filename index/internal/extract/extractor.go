package extract

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/gloss/gloss/index/internal/extract/content"
)

const (
	defaultPatience = 3 * time.Minute
	defaultMemory   = 4 << 30
)

// An Extractor reads files, one at a time, in a child process that it starts when
// there is none. The zero Extractor is ready, and must be closed.
type Extractor struct {
	// Scratch is the folder under which readers put their temporary files. It is made if need
	// be. By default it is the system's.
	Scratch string

	patience time.Duration // for one step, such as a page
	memory   int64

	child   *exec.Cmd
	in, out *os.File
	jobs    *gob.Encoder
	replies *gob.Decoder
	temp    string // the child's temporary folder
}

// Read extracts a file, and reports the steps of long work. Bad input is a Problem,
// also when it hangs or crashes its reader, and is never an error.
func (e *Extractor) Read(ctx context.Context, job Job, step func(done, total int)) (content.Result, error) {
	if e.child == nil {
		if err := e.start(); err != nil {
			return content.Result{}, fmt.Errorf("start the process that reads files: %w", err)
		}
	}
	group, patience := -e.child.Process.Pid, cmp.Or(e.patience, defaultPatience)
	kill := func() { syscall.Kill(group, syscall.SIGKILL) }
	timer := time.AfterFunc(patience, kill)
	defer context.AfterFunc(ctx, kill)()

	for err := e.jobs.Encode(job); err == nil; {
		var r reply
		if err = e.replies.Decode(&r); err != nil {
			break
		}
		if !timer.Stop() {
			break
		}
		if r.Result != nil {
			return *r.Result, nil
		}
		step(r.Done, r.Total)
		timer.Reset(patience)
	}
	late := !timer.Stop()
	cause := "the reader failed on it"
	if code := e.stop(); late {
		cause = fmt.Sprintf("reading it made no progress for %v, and was stopped", patience)
	} else if code == exitMemory {
		cause = fmt.Sprintf("reading it took over %d MiB of memory, and was stopped", cmp.Or(e.memory, defaultMemory)>>20)
	}
	problem := content.Problem{Reason: content.Stopped, Cause: cause, Remedy: "save it again, or in parts; `gloss add FILE` tries once more"}
	return problem.Result(), ctx.Err()
}

func (e *Extractor) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	childIn, in, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childIn.Close()
	out, childOut, err := os.Pipe()
	if err != nil {
		return errors.Join(err, in.Close())
	}
	defer childOut.Close()

	child := exec.Command(self)
	child.Env = append(os.Environ(), fmt.Sprint(childVariable, "=", cmp.Or(e.memory, defaultMemory)))
	// A killed reader cannot clear up. Most need no folder, so a failure here is theirs to report.
	os.Mkdir(e.Scratch, 0o700)
	if e.temp, _ = os.MkdirTemp(e.Scratch, "gloss-"); e.temp != "" {
		child.Env = append(child.Env, "TMPDIR="+e.temp)
	}
	child.ExtraFiles, child.SysProcAttr = []*os.File{childIn, childOut}, &syscall.SysProcAttr{Setpgid: true}
	if err := child.Start(); err != nil {
		return errors.Join(err, in.Close(), out.Close(), os.RemoveAll(e.temp))
	}
	e.child, e.in, e.out, e.jobs, e.replies = child, in, out, gob.NewEncoder(in), gob.NewDecoder(out)
	return nil
}

// stop ends the child and what it started, and returns its exit code.
func (e *Extractor) stop() int {
	child := e.child
	e.child = nil
	syscall.Kill(-child.Process.Pid, syscall.SIGKILL)
	child.Wait()
	e.in.Close()
	e.out.Close()
	os.RemoveAll(e.temp)
	return child.ProcessState.ExitCode()
}

// Close ends the child, if there is one. A later Read starts another.
func (e *Extractor) Close() {
	if e.child != nil {
		e.stop()
	}
}
