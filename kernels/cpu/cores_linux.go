package cpu

import (
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

func physicalCores() int {
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return 0
	}
	return coresIn(os.DirFS("/sys/devices/system/cpu"), &allowed)
}

// coresIn counts the cores that the allowed CPUs lie on, or returns 0.
func coresIn(sys fs.FS, allowed *unix.CPUSet) int {
	cores := map[string]bool{}
	for cpu, left := 0, allowed.Count(); left > 0; cpu++ {
		if !allowed.IsSet(cpu) {
			continue
		}
		siblings, err := fs.ReadFile(sys, fmt.Sprintf("cpu%d/topology/thread_siblings_list", cpu))
		if err != nil {
			return 0
		}
		cores[string(siblings)] = true
		left--
	}
	return len(cores)
}
