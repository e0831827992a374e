package bench

import (
	"runtime/debug"
	"syscall"
)

// resetPeakMemory can only keep the peak low: macOS never resets it.
func resetPeakMemory() { debug.FreeOSMemory() }

// peakMemory returns the process's maximum resident size in bytes.
func peakMemory() float64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return float64(usage.Maxrss)
}

func preferHugePages([]byte) {}
