//go:build unix

package wire

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// socketHome is not TMPDIR, which may be too long, and is one for every caller.
func socketHome() string { return "/tmp" }

func isPrivate(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && filepath.Dir(dir) == socketHome() && strings.HasPrefix(info.Name(), "hyperfixer-watch-") &&
		info.IsDir() && info.Mode().Perm() == 0o700 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
