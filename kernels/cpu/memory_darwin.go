package cpu

import "golang.org/x/sys/unix"

// FreeMemory returns the machine's bytes, since macOS makes room by compressing the rest.
func FreeMemory() int64 {
	total, _ := unix.SysctlUint64("hw.memsize")
	return int64(total)
}
