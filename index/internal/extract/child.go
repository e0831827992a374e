package extract

import (
	"context"
	"encoding/gob"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"syscall"
	"time"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// childVariable makes a process a reader of files. Its value is the limit on memory, in bytes.
const childVariable = "GLOSS_EXTRACTOR"

// exitMemory is the child's exit code when it is over that limit.
const exitMemory = 86

// A reply is a step of progress or, with a Result, the end of a Job.
type reply struct {
	Done, Total int
	Result      *content.Result
}

// The child never reaches main, so a program that imports Gloss needs no code for it.
func init() {
	if limit, err := strconv.ParseInt(os.Getenv(childVariable), 10, 64); err == nil {
		os.Unsetenv(childVariable)
		go watchMemory(limit)
		serve(pipe(3), pipe(4))
	}
}

func pipe(fd int) *os.File {
	syscall.CloseOnExec(fd)
	return os.NewFile(uintptr(fd), "pipe")
}

// serve never returns.
func serve(in, out *os.File) {
	jobs := make(chan Job)
	go func() {
		for decoder := gob.NewDecoder(in); ; {
			var job Job
			if decoder.Decode(&job) != nil {
				// The parent is gone. This ends the programs that a reader started, too.
				syscall.Kill(-os.Getpid(), syscall.SIGKILL)
				os.Exit(1)
			}
			jobs <- job
		}
	}()
	replies := make(chan reply)
	go func() {
		for job := range jobs {
			result := read(context.Background(), job, func(done, total int) { replies <- reply{Done: done, Total: total} })
			replies <- reply{Result: &result}
		}
	}()
	for encoder := gob.NewEncoder(out); encoder.Encode(<-replies) == nil; {
	}
	os.Exit(1)
}

// watchMemory counts Go's memory, which includes WebAssembly's. A limit on the
// address space would not do: the runtime reserves far more than it uses.
func watchMemory(limit int64) {
	debug.SetMemoryLimit(limit / 2)
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > uint64(limit) {
			os.Exit(exitMemory)
		}
	}
}
