package legacy

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/gloss/gloss/index/internal/extract/content"
)

const timeLimit = 5 * time.Minute

var errRefused = errors.New("LibreOffice could not open it")

// settings turn off macros, and the loading of what a document links to.
//
//go:embed settings.xcu
var settings []byte

// Installed reports whether LibreOffice is there to convert files.
func Installed() bool { return find() != "" }

func find() string {
	names := []string{"soffice", "libreoffice"}
	if runtime.GOOS == "darwin" {
		const application = "/Applications/LibreOffice.app/Contents/MacOS/soffice"
		names = append(names, application, os.Getenv("HOME")+application)
	}
	for _, name := range names {
		if program, err := exec.LookPath(name); err == nil {
			return program
		}
	}
	return ""
}

// convert returns src in the format of the target extension. All that LibreOffice writes
// is in one temporary folder. With its own profile, it leaves alone a LibreOffice
// that the person has open, and several can run at once.
func convert(ctx context.Context, program string, src content.Source, extension, target string) ([]byte, error) {
	folder, err := os.MkdirTemp("", "gloss-convert-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	if folder, err = filepath.Abs(folder); err != nil {
		return nil, err
	}
	// The file's own name is not used: it could be taken for an option.
	input, profile := filepath.Join(folder, "file"+extension), filepath.Join(folder, "profile")
	if err := errors.Join(
		os.WriteFile(input, src.Data, 0o600),
		os.MkdirAll(filepath.Join(profile, "user"), 0o700),
		os.WriteFile(filepath.Join(profile, "user", "registrymodifications.xcu"), settings, 0o600),
	); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, fmt.Errorf("it took over %v minutes", timeLimit.Minutes()))
	defer cancel()
	// It stays in our process group, so that whoever kills the group kills it too.
	cmd := exec.CommandContext(ctx, program, "-env:UserInstallation="+(&url.URL{Scheme: "file", Path: profile}).String(),
		"--headless", "--norestore", "--nolockcheck", "--convert-to", target[1:], "--outdir", folder, input)
	cmd.Env = append(os.Environ(), "TMPDIR="+folder)
	// The program is a launcher, which passes on this signal but could not pass on a kill.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 3 * time.Second
	err = run(cmd, func() { src.Step(0, 1) })
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, err
	}
	converted, err := os.ReadFile(filepath.Join(folder, "file"+target))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errRefused // it exits with 0 all the same
	}
	return converted, err
}

// run calls alive every second until a command ends.
func run(cmd *exec.Cmd, alive func()) error {
	done := make(chan error, 1)
	go func() { done <- cmd.Run() }()
	for tick := time.Tick(time.Second); ; {
		alive()
		select {
		case err := <-done:
			return err
		case <-tick:
		}
	}
}
