// Gloss answers questions from your own documents, offline, and shows its evidence.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
)

// Exit codes. "Not found" is a result, and exits with exitDone.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	exitUnread = 3
)

// errUnread ends a command that did its work but could not read all its input.
// The command has already said what.
var errUnread = errors.New("some input was not read")

type usageError struct{ error }

func usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

const interrupted = "gloss: interrupted; what was finished is kept"

// lingering is how much longer than usual a command may take to stop, as a time.Duration.
var lingering atomic.Int64

func main() {
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A few native calls cannot be cancelled. Everything on disk survives a kill,
	// so none of them is waited for long.
	context.AfterFunc(ctx, func() {
		time.Sleep(1500*time.Millisecond + time.Duration(lingering.Load()))
		fmt.Fprintln(os.Stderr, "\n"+interrupted)
		os.Exit(exitFailed)
	})
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run runs one command line and returns its exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := &app{stdin: stdin, stdout: stdout, progress: newProgress(stderr)}
	root := app.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	understood := false // any error before this is cobra's, about the command line
	root.PersistentPreRun = func(*cobra.Command, []string) { understood = true }

	command, err := root.ExecuteContextC(ctx)
	app.progress.clear()
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errUnread):
		return exitUnread
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, interrupted)
		return exitFailed
	}
	fmt.Fprintln(stderr, "gloss:", printable(err.Error()))
	if !understood || errors.As(err, new(usageError)) || errors.Is(err, engine.ErrInvalid) {
		fmt.Fprintf(stderr, "Usage: %s\nSee `%s --help`.\n", command.UseLine(), command.CommandPath())
		return exitUsage
	}
	return exitFailed
}
