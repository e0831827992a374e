package cpu

import "golang.org/x/sys/unix"

// physicalCores counts the performance cores: a step waits for its slowest thread.
func physicalCores() int {
	n, _ := unix.SysctlUint32("hw.perflevel0.physicalcpu")
	return int(n)
}
