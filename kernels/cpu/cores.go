// Package cpu says what this process may use of the machine. Only package
// engine is the supported Go API.
package cpu

import "runtime"

// Cores returns the number of physical cores that the process may use. A second
// thread on a core only slows the matrix kernels.
func Cores() int {
	// GOMAXPROCS follows the affinity mask and a container's CPU quota.
	n := runtime.GOMAXPROCS(0)
	if physical := physicalCores(); physical > 0 {
		n = min(n, physical)
	}
	return n
}
