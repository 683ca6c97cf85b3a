package process

import "runtime"

const (
	// unixLineLimit stays under Linux's 128 KiB for one argument, because npm
	// and its kin join theirs into one for `sh -c`. The limit on the whole, 1 MiB
	// on macOS and usually 2 on Linux, then leaves ample room for the environment.
	unixLineLimit = 120 << 10
	// windowsLineLimit stays under the 8,191 characters of cmd.exe, with room
	// for the paths that a .cmd shim adds.
	windowsLineLimit = 7000
)

// Batches splits files, in order, so that each batch fits on one command line
// beside the fixed arguments. No batch is empty, so no files make no batches.
func Batches(fixed, files []string) [][]string {
	room, overhead := unixLineLimit, 9 // a NUL and a pointer
	if runtime.GOOS == "windows" {
		room, overhead = windowsLineLimit, 3 // quotes and a space
	}
	// Fixed arguments that are already past the limit must not cost a process a file.
	floor := room / 16
	for _, arg := range fixed {
		room -= len(arg) + overhead
	}
	if room <= 0 {
		room = floor
	}
	var batches [][]string
	first, used := 0, 0
	for i, file := range files {
		size := len(file) + overhead
		if used+size > room && i > first {
			batches = append(batches, files[first:i:i])
			first, used = i, 0
		}
		used += size
	}
	if first < len(files) {
		batches = append(batches, files[first:])
	}
	return batches
}
