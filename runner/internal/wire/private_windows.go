package wire

import (
	"os"
	"path/filepath"
)

// socketHome is in the user's profile, which others cannot enter.
func socketHome() string { return filepath.Clean(os.TempDir()) }

func isPrivate(dir string) bool { return filepath.Dir(dir) == socketHome() }
