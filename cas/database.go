package cas

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// tableFormat is pinned because pebble upgrades a store to whatever it is
// asked for, and older builds could then not read it.
const tableFormat = pebble.FormatFlushableIngest

// options suits pebble to a life of milliseconds.
func options(disk vfs.FS, log pebble.Logger) *pebble.Options {
	opts := &pebble.Options{
		FS:                 disk,
		Logger:             log,
		FormatMajorVersion: tableFormat,
		// The default exits the process. With this, the read returns an error.
		EventListener: &pebble.EventListener{DataCorruption: func(pebble.DataCorruptionInfo) {}},
		CacheSize:     4 << 20,
		MemTableSize:  memTableSize,
		// A commit flushes to a table, so that no reader has a log to replay.
		DisableWAL:        true,
		DisableTableStats: true,
		// Each commit leaves one table that every reader must open. Pebble merges
		// them when there are half this many, into a base level kept so small
		// that the merge stays cheap however large the store is.
		L0CompactionThreshold: 8,
		L0StopWritesThreshold: 64,
		LBaseMaxBytes:         256 << 10,
	}
	opts.Experimental.FileCacheShards = 1
	opts.Experimental.ReadSamplingMultiplier = -1
	return opts
}

// memTableSize is allocated at every open. Larger batches bypass it.
const memTableSize = 64 << 10

// panicLogger keeps pebble quiet, and turns its fatal errors into panics for
// contain. That is enough for a read-only database, which works only when called.
type panicLogger struct{}

func (panicLogger) Infof(string, ...any)  {}
func (panicLogger) Errorf(string, ...any) {}

func (panicLogger) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

// contain runs a call into pebble, which may panic on damaged files.
func contain(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("pebble: %v", cause)
		}
	}()
	return call()
}

// isDamage tells a fault in the stored data from one of the surroundings, such
// as a full disk or a lack of permission, which a rebuild would not cure.
func isDamage(err error) bool {
	var refusal syscall.Errno
	return !errors.As(err, &refusal) || errors.Is(err, fs.ErrNotExist) ||
		refusal == syscall.ENOTDIR || refusal == syscall.EISDIR
}

// readRow returns a copy of a row's value, or ErrMiss.
func readRow(db *pebble.DB, key []byte) ([]byte, error) {
	value, closer, err := db.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, ErrMiss
	}
	if err != nil {
		return nil, err
	}
	return bytes.Clone(value), closer.Close()
}

// scanRows visits every row of a kind. The value is valid during the visit only.
func scanRows(db *pebble.DB, kind rowKind, visit func(id hashing.Digest, value []byte) error) error {
	rows, err := db.NewIter(&pebble.IterOptions{LowerBound: []byte{byte(kind)}, UpperBound: []byte{byte(kind) + 1}})
	if err != nil {
		return err
	}
	for rows.First(); rows.Valid() && err == nil; rows.Next() {
		err = visit(hashing.Digest(rows.Key()[1:]), rows.Value())
	}
	return errors.Join(err, rows.Close())
}
