package models

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/dustin/go-humanize"

	"github.com/gloss/gloss/internal/native"
	"github.com/gloss/gloss/kernels/cpu"
)

// Profiles are the profiles' names, the largest first.
var Profiles = []string{"default", "edge", "tiny"}

// ProfileMemory is the measured peak of a question in English, in bytes.
var ProfileMemory = map[string]int64{"default": 2_700_000_000, "edge": 2_400_000_000, "tiny": 1_100_000_000}

// FreeMemory returns $GLOSS_MEMORY, or else the bytes that can be had, or 0 if that is unknown.
func FreeMemory() (int64, error) {
	given := os.Getenv("GLOSS_MEMORY")
	if given == "" {
		return cpu.FreeMemory(), nil
	}
	bytes, err := humanize.ParseBytes(given)
	if err != nil {
		return 0, fmt.Errorf("GLOSS_MEMORY is %q, and not a size such as 4GB", given)
	}
	return int64(bytes), nil
}

// memory estimates what a question needs. It is 0 where the generator may live elsewhere.
func (s *Set) memory() int64 {
	const besideWeights = 800_000_000
	spec := s.Spec(Generator, true)
	if dir, err := native.Dir(s.config.LibDir); Served(spec) || s.config.Device != "cpu" && runtime.GOOS == "linux" && err == nil && exists(filepath.Join(dir, "libggml-cuda.so")) && exists("/dev/nvidiactl") {
		return 0
	}
	for profile, generator := range profileGenerators {
		if e, _ := lookup(spec); e.Name == generator {
			return ProfileMemory[profile]
		}
	}
	if info, err := os.Stat(spec); err == nil && !info.IsDir() {
		return info.Size() + besideWeights
	}
	return 0
}

// CheckMemory fails if there is too little memory for a question, unless the generator is loaded.
func (s *Set) CheckMemory() error {
	if s.fits.Load() {
		return nil
	}
	free, err := FreeMemory()
	need := s.memory()
	if err != nil || free == 0 || need <= free {
		s.fits.Store(err == nil)
		return err
	}
	advice := "even --profile tiny needs " + humanize.Bytes(uint64(ProfileMemory["tiny"])) + ", though `gloss search` needs far less"
	for _, profile := range Profiles {
		if ProfileMemory[profile] <= free {
			advice = fmt.Sprintf("use --profile %s, which needs %s", profile, humanize.Bytes(uint64(ProfileMemory[profile])))
			break
		}
	}
	return fmt.Errorf("%s needs about %s of memory, and %s is free: %s; or close other programs, or set GLOSS_MEMORY to what may be used with swap",
		s.Spec(Generator, true), humanize.Bytes(uint64(need)), humanize.Bytes(uint64(free)), advice)
}
