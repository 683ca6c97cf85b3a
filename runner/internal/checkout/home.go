package checkout

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/hyperfixer/hyperfixer/internal/filelock"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

const (
	// keptFor is how long a copy lasts unused.
	keptFor = 30 * 24 * time.Hour
	// sourceName is the file that names a copy's work tree. Its time is the last use.
	sourceName = "source"
)

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// claim locks and returns the folder for a work tree's copy.
func claim(ctx context.Context, top string) (home string, lock *filelock.Lock, err error) {
	copies, err := copiesDir(top)
	if err != nil {
		return "", nil, err
	}
	home = filepath.Join(copies, shortHash(top))
	// The lock lies beside the folder, so that it outlasts its removal.
	if lock, err = filelock.Acquire(ctx, home+".lock"); err != nil {
		return "", nil, err
	}
	if err = errors.Join(os.MkdirAll(home, 0o700), os.WriteFile(filepath.Join(home, sourceName), []byte(top), 0o600)); err != nil {
		return "", nil, errors.Join(err, lock.Release())
	}
	dropAbandoned(copies)
	return home, lock, nil
}

// copiesDir lies outside the work tree, since tools look for configs and
// dependencies in the folders above their own.
func copiesDir(top string) (string, error) {
	if cache, err := os.UserCacheDir(); err == nil {
		dir := paths.Resolved(filepath.Join(cache, "hyperfixer", "copies"))
		if !paths.Within(top, dir) && makePrivate(dir) == nil {
			return dir, nil
		}
	}
	dir := filepath.Join(paths.Resolved(os.TempDir()), fmt.Sprintf("hyperfixer-copies-%d", os.Getuid()))
	if paths.Within(top, dir) {
		return "", errors.New("neither the user's cache folder nor the temporary one can be written outside the repository")
	}
	return dir, makePrivate(dir)
}

// makePrivate fails for a link, and for another user's folder, whose mode cannot be set.
func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if !isDir(dir) {
		return fmt.Errorf("%s is a link", dir)
	}
	return os.Chmod(dir, 0o700)
}

// dropAbandoned removes the copies that are long unused, or whose work tree is gone.
func dropAbandoned(copies string) {
	entries, _ := os.ReadDir(copies)
	for _, entry := range entries {
		home := filepath.Join(copies, entry.Name())
		used, err := os.Stat(filepath.Join(home, sourceName))
		if err != nil {
			continue
		}
		top, _ := os.ReadFile(filepath.Join(home, sourceName))
		if _, err := os.Stat(string(top)); !errors.Is(err, fs.ErrNotExist) && time.Since(used.ModTime()) < keptFor {
			continue
		}
		if lock, err := filelock.Try(home + ".lock"); err == nil {
			_, _ = removeAll(home), lock.Release() // it only frees space
		}
	}
}
