package cpu

import (
	"testing"
	"testing/fstest"

	"golang.org/x/sys/unix"
)

func TestSiblingThreadsCountAsOneCore(t *testing.T) {
	sys := fstest.MapFS{
		"cpu0/topology/thread_siblings_list": {Data: []byte("0,2\n")},
		"cpu1/topology/thread_siblings_list": {Data: []byte("1,3\n")},
		"cpu2/topology/thread_siblings_list": {Data: []byte("0,2\n")},
		"cpu3/topology/thread_siblings_list": {Data: []byte("1,3\n")},
	}
	for _, c := range []struct {
		allowed []int
		want    int
	}{{[]int{0, 1, 2, 3}, 2}, {[]int{0, 2}, 1}, {[]int{2, 3}, 2}, {[]int{9}, 0}} {
		var set unix.CPUSet
		for _, cpu := range c.allowed {
			set.Set(cpu)
		}
		if got := coresIn(sys, &set); got != c.want {
			t.Errorf("CPUs %v: %d cores, want %d", c.allowed, got, c.want)
		}
	}
}
