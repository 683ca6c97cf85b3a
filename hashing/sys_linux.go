package hashing

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	searchOnly = unix.O_PATH
	// The first read of a new file would otherwise write its inode.
	keepAccessTime = unix.O_NOATIME
)

// allocate returns n zero values. A large block asks for huge pages: in a
// virtual machine, faulting in small ones takes a tenth of a cached run.
func allocate[T byte | entry](n int) []T {
	const hugePage = 2 << 20
	block := make([]T, n)
	if n == 0 {
		return block
	}
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&block[0])), uintptr(n)*unsafe.Sizeof(block[0]))
	if skip := int(-uintptr(unsafe.Pointer(&memory[0])) % hugePage); len(memory) >= skip+hugePage {
		_ = unix.Madvise(memory[skip:skip+(len(memory)-skip)/hugePage*hugePage], unix.MADV_HUGEPAGE)
	}
	return block
}
