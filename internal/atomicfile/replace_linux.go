package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// replace swaps the files and removes the old one. Renaming over it would have
// ext4 start to write the new one out, which costs more than the rest of Write.
func replace(temp, path string) error {
	if info, err := os.Lstat(path); err != nil || info.IsDir() ||
		unix.Renameat2(unix.AT_FDCWD, temp, unix.AT_FDCWD, path, unix.RENAME_EXCHANGE) != nil {
		return os.Rename(temp, path)
	}
	return unix.Unlink(temp)
}
