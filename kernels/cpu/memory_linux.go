package cpu

import (
	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/prometheus/procfs"
)

// FreeMemory returns the bytes that the process can get without swapping, or 0 if that is unknown.
func FreeMemory() int64 {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0
	}
	info, err := proc.Meminfo()
	if err != nil || info.MemAvailableBytes == nil {
		return 0
	}
	free := *info.MemAvailableBytes
	if limit, err := memlimit.FromCgroup(); err == nil && limit > 0 {
		free = min(free, limit)
	}
	return int64(free)
}
