package pack

import "golang.org/x/sys/unix"

// Swap exchanges two folders in one step.
func Swap(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }
