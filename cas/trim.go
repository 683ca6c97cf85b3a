package cas

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/hyperfixer/hyperfixer/hashing"
)

const (
	// trimmedShare of the limit is what a trim leaves. The rest is room for many
	// commits, since a trim reads the whole database.
	trimmedShare = 0.8
	// deletionBatch bounds the memory that a trim's deletions take.
	deletionBatch = 4 << 20
	// leftoverAge is longer than any run, and than a kernel delays a write.
	leftoverAge = 24 * time.Hour
)

// retention is what a trim leaves.
type retention struct {
	size      int64
	usedSince time.Time
}

// trim deletes the least recently used entries until the rest are within keep,
// and every blob file that no remaining entry needs.
func trim(db *pebble.DB, root layout, keep retention) error {
	found, err := takeSurvey(db, root)
	if err != nil {
		return err
	}
	dropped, size := found.choose(keep)
	if err := deleteRows(db, found, dropped, size); err != nil {
		return err
	}
	for name, file := range found.files {
		if !file.kept {
			err = errors.Join(err, removeFile(root.blobFile(name)))
		}
	}
	// Deleted rows take up space until their tables are merged.
	return errors.Join(err, os.RemoveAll(root.damaged()),
		db.Compact(context.Background(), []byte{byte(blobRow)}, []byte{byte(sizeRow) + 1}, false))
}

// choose marks the files to keep, and returns the other entries and the size
// of those kept. It uses up the survey's list.
func (s *survey) choose(keep retention) (dropped []entry, size int64) {
	slices.SortFunc(s.entries, func(a, b entry) int { return cmp.Compare(b.lastUse, a.lastUse) })
	dropped, isFull := s.entries[:0], false
	for _, entry := range s.entries {
		alone, extra := entry.size, entry.size
		for _, file := range entry.files {
			alone += file.size
			if !file.kept {
				extra += file.size
			}
		}
		// An entry that could never fit must not take the older ones with it.
		isHopeless := entry.broken || alone > keep.size
		isFull = isFull || !isHopeless && size+extra > keep.size
		if isHopeless || isFull || time.Unix(0, entry.lastUse).Before(keep.usedSince) {
			dropped = append(dropped, entry)
			continue
		}
		size += extra
		for _, file := range entry.files {
			file.kept = true
		}
	}
	return dropped, size
}

func deleteRows(db *pebble.DB, found *survey, dropped []entry, size int64) error {
	batch := db.NewBatch()
	remove := func(row []byte) error {
		if batch.Len() > deletionBatch {
			if err := batch.Commit(pebble.NoSync); err != nil {
				return err
			}
			batch = db.NewBatch()
		}
		return batch.Delete(row, nil)
	}
	for _, entry := range dropped {
		if entry.orphan {
			continue
		}
		if err := remove(rowKey(recordRow, entry.key)); err != nil {
			return err
		}
	}
	err := scanRows(db, blobRow, func(blob hashing.Digest, _ []byte) error {
		if file := found.homes[shorten(blob)]; file != nil && file.kept {
			return nil
		}
		return remove(rowKey(blobRow, blob))
	})
	if err != nil {
		return err
	}
	return finish(db, batch, size)
}

// oldFiles returns the names of the store's files in dir that are a day old.
func oldFiles(dir string, now time.Time) (names []hashing.Digest) {
	entries, _ := listDigests(dir) // a later commit tries again
	for name, entry := range entries {
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > leftoverAge {
			names = append(names, name)
		}
	}
	return names
}

// sweepStaged deletes the blob files of runs that died before their commit.
func (l layout) sweepStaged(now time.Time) {
	for _, name := range oldFiles(l.staged(), now) {
		_ = os.Remove(filepath.Join(l.staged(), name.String())) // a later commit tries again
	}
}
