package cas

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"

	"github.com/cockroachdb/pebble/v2"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// Commit writes what is buffered, trims the store and releases it. With
// nothing buffered it does not touch the database. An error deserves a warning
// and no more: the buffered records and blobs may then be lost.
func (s *Store) Commit(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release()
	err := s.root.noteUses(s.used, s.now())
	s.used = nil
	if len(s.pending.records) > 0 || len(s.pending.blobs.locations) > 0 || len(s.unmarked) > 0 {
		err = errors.Join(err, s.lockAndWrite(ctx), s.dropPending())
	}
	if err != nil {
		return fmt.Errorf("writing the cache: %w", err)
	}
	return nil
}

func (s *Store) lockAndWrite(ctx context.Context) error {
	if err := os.MkdirAll(string(s.root), 0o777); err != nil {
		return errors.Join(s.unmarkedError(), err)
	}
	lock, err := s.acquire(ctx)
	if err != nil {
		return errors.Join(s.unmarkedError(), err)
	}
	warning := s.enforceEvictions()
	if err = s.write(); err != nil && isDamage(err) {
		warning = errors.Join(warning, damaged(err))
		if err = s.setAside(); err == nil {
			err = s.write()
		}
	}
	return errors.Join(warning, err, lock.Release())
}

// write puts blob files in place, then all rows in one batch, and only then
// removes tombstones, so that a kill at any point leaves a true store.
func (s *Store) write() error {
	added, err := s.pending.blobs.publish(s.root)
	if err != nil {
		return err
	}
	s.root.sweepStaged(s.now())
	for _, key := range oldFiles(s.root.evicted(), s.now()) {
		if _, buffered := s.pending.records[key]; !buffered {
			s.buffer(key, nil) // settles the tombstone once its record is gone
		}
	}
	// A stopped pebble may run on for a moment, so it is not shown the store.
	change := change{root: s.root, pending: s.pending, added: added, maxSize: s.maxSize}
	if err := s.update(change.apply); err != nil {
		return err
	}
	for _, key := range change.settled {
		err = errors.Join(err, removeFile(s.root.tombstone(key)))
	}
	return err
}

// change is one commit's work on the database.
type change struct {
	root    layout
	pending pending
	added   int64 // bytes
	maxSize int64
	// settled are the keys whose tombstone, if any, is to go.
	settled []hashing.Digest
}

func (c *change) apply(db *pebble.DB) error {
	size, err := readSize(db)
	if err != nil {
		return err
	}
	batch := db.NewBatch()
	if err := c.fill(db, batch); err != nil {
		return err
	}
	size += c.added + int64(batch.Len()) + int64(batch.Count())*rowOverhead
	if err := finish(db, batch, size); err != nil {
		return err
	}
	if c.maxSize > 0 && size > c.maxSize {
		return trim(db, c.root, retention{size: int64(float64(c.maxSize) * trimmedShare)})
	}
	return nil
}

func (c *change) fill(db *pebble.DB, batch *pebble.Batch) error {
	for blob, location := range c.pending.blobs.locations {
		if err := batch.Set(rowKey(blobRow, blob), encodeLocation(blob, location), nil); err != nil {
			return err
		}
	}
	for key, value := range c.pending.records {
		row := rowKey(recordRow, key)
		var err error
		if value != nil {
			c.settled = append(c.settled, key)
			err = batch.Set(row, value, nil)
		} else if _, err = readRow(db, row); errors.Is(err, ErrMiss) {
			// The usual failure has no pass to hide, and so leaves no tombstone.
			c.settled, err = append(c.settled, key), nil
		} else if err == nil {
			err = batch.Delete(row, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readSize returns the bytes found by the last trim plus those written since.
// It errs upwards, and spares a commit from measuring the store.
func readSize(db *pebble.DB) (int64, error) {
	value, err := readRow(db, rowKey(sizeRow, hashing.Digest{}))
	if errors.Is(err, ErrMiss) {
		return 0, nil
	}
	size, _ := binary.Varint(value)
	return size, err
}

// finish writes batch and the store's new size to disk.
func finish(db *pebble.DB, batch *pebble.Batch, size int64) error {
	if err := batch.Set(rowKey(sizeRow, hashing.Digest{}), binary.AppendVarint(nil, size), nil); err != nil {
		return err
	}
	if err := batch.Commit(pebble.NoSync); err != nil {
		return err
	}
	return db.Flush()
}
