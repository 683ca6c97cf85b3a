package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/internal/atomicfile"
	"github.com/hyperfixer/hyperfixer/internal/filelock"
	"github.com/hyperfixer/hyperfixer/report"
)

// What an out dir holds, beside the verdict.
const (
	cacheName   = "cache"
	historyName = "history"
	indexName   = "index"
	lockName    = "lock"
	setsName    = "observed"
	watchName   = "watch"
	logsName    = "logs"
)

// ErrBusy is the cause of a run that another one kept from starting.
var ErrBusy = errors.New("another hyperfixer run is in progress")

const elsewhere = "--out-dir chooses another"

// outDir is the absolute path of a project's state.
type outDir string

func (o outDir) join(name string) string { return filepath.Join(string(o), name) }

const (
	selfIgnore = "# written by hyperfixer\n*\n"
	cacheTag   = "Signature: 8a477f597d28d172789f06886806bc55\n" // bford.info/cachedir
)

// create makes the directory. One that holds only our files is marked as ours:
// it ignores itself in git, and wildcards pass over it.
func (o outDir) create() error {
	if marker, _ := os.ReadFile(o.join(".gitignore")); string(marker) == selfIgnore {
		return nil
	}
	if err := os.MkdirAll(string(o), 0o777); err != nil {
		return fmt.Errorf("cannot create the out dir (%s): %w", elsewhere, err)
	}
	if filepath.Base(string(o)) != config.DefaultOutDir {
		if shared, err := o.isShared(); shared || err != nil {
			return err
		}
	}
	// If these fail, so will the lock, with a better message.
	_ = os.WriteFile(o.join("CACHEDIR.TAG"), []byte(cacheTag), 0o666)
	_ = atomicfile.Write(o.join(".gitignore"), []byte(selfIgnore)) // a torn one would pass for the user's
	return nil
}

// isShared reports whether the directory holds files of the user's. It is an
// error if a run would overwrite one of them.
func (o outDir) isShared() (shared bool, err error) {
	entries, _ := os.ReadDir(string(o))
	for _, entry := range entries {
		var ours string // how our file of this name starts
		switch name := entry.Name(); name {
		case indexName, historyName:
			ours = `^(hyperfixer index|\{"gateHistory")`
		case watchName:
			ours = `hyperfixer-watch-`
		case lockName, watchName + ".lock":
			ours = `^(\s*\d*\s*$|\{"pid")`
		case report.FileName:
			ours = `^\{\s*"(schemaVersion|ok)"`
		default:
			shared = shared || name != cacheName && name != logsName && name != setsName && name != "CACHEDIR.TAG" &&
				!cas.Owns(name) && !atomicfile.IsTemp(name)
			continue
		}
		if data, err := os.ReadFile(o.join(entry.Name())); err != nil || !regexp.MustCompile(ours).Match(data) {
			return true, fmt.Errorf("%s is in the way: the out dir needs that name; move it, or choose another out dir", o.join(entry.Name()))
		}
	}
	return shared, nil
}

// lock excludes other runs. If one is in progress and waiting is not nil, it
// calls waiting with that run's pid and waits.
func (o outDir) lock(ctx context.Context, waiting func(pid int)) (*filelock.Lock, error) {
	if err := o.create(); err != nil {
		return nil, err
	}
	path := o.join(lockName)
	lock, err := filelock.Try(path)
	if errors.Is(err, filelock.ErrHeld) && waiting != nil {
		waiting(filelock.Owner(path))
		lock, err = filelock.Acquire(ctx, path)
	}
	switch {
	case errors.Is(err, filelock.ErrHeld):
		return nil, fmt.Errorf("%w (pid %d); --wait waits for it", ErrBusy, filelock.Owner(path))
	case err != nil:
		return nil, fmt.Errorf("cannot write to the out dir (%s): %w", elsewhere, err)
	}
	lock.SetOwner(os.Getpid())
	return lock, nil
}

// record replaces the verdict. If it cannot, it at least removes the old one.
func (o outDir) record(verdict *report.Verdict) error {
	path := o.join(report.FileName)
	err := o.create() // a gate may have cleaned the tree
	if err == nil {
		err = atomicfile.Write(path, verdict.JSON())
	}
	if err != nil {
		_ = os.Remove(path)
		return fmt.Errorf("cannot write the verdict: %w", err)
	}
	return nil
}

// supersede replaces the verdict if there is one and no run is at work on it.
func (o outDir) supersede(verdict *report.Verdict) {
	if _, err := os.Stat(o.join(report.FileName)); err != nil {
		return
	}
	if lock, err := o.lock(context.Background(), nil); err == nil {
		_ = o.record(verdict)
		_ = lock.Release()
	}
}
