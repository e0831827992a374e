// Package native finds the folder of shared libraries that Gloss loads at run
// time: ggml's backends and ONNX Runtime.
package native

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

//go:embed PIN
var pin string

// Pin names the sources that this program was built against. The build copies
// the same file into the library folder, because ggml's backend ABI changes
// between versions and a mismatch would crash rather than fail.
var Pin = strings.TrimSpace(pin)

const stampFile = "PIN"

// ErrNotFound means that no library folder exists in any usual place.
var ErrNotFound = errors.New("the native libraries were not found: run `make build` or `make install` in a clone of Gloss, or set GLOSS_LIB to its lib/gloss folder")

// Dir returns the library folder: named if that is not empty, else $GLOSS_LIB,
// else ../lib/gloss beside the real executable, else the one in the user's
// cache. A folder that was asked for by name must exist, and one stamped with
// another Pin is refused.
func Dir(named string) (string, error) {
	if named == "" {
		named = os.Getenv("GLOSS_LIB")
	}
	if named != "" {
		return checked(named)
	}
	for _, dir := range usualPlaces() {
		if _, err := os.Stat(filepath.Join(dir, stampFile)); err == nil {
			return checked(dir)
		}
	}
	return "", ErrNotFound
}

func usualPlaces() (dirs []string) {
	if exe, err := os.Executable(); err == nil {
		if real, err := filepath.EvalSymlinks(exe); err == nil {
			dirs = append(dirs, filepath.Join(real, "..", "..", "lib", "gloss"))
		}
	}
	if cache, err := os.UserCacheDir(); err == nil {
		dirs = append(dirs, filepath.Join(cache, "gloss", "lib"))
	}
	return dirs
}

func checked(dir string) (string, error) {
	stamp, err := os.ReadFile(filepath.Join(dir, stampFile))
	if err != nil {
		return "", fmt.Errorf("%s is not a folder of Gloss's native libraries (`make build` leaves one in lib/gloss): %w", dir, err)
	}
	if got := strings.TrimSpace(string(stamp)); got != Pin {
		return "", fmt.Errorf("the libraries in %s were built for %s, and this program needs %s: run `make build` again", dir, got, Pin)
	}
	return filepath.Abs(dir)
}
