package cas

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// Hits are noted in plain files, one for each hour, since writing to pebble
// would cost a run of hits more than all else that it does. The notes only
// order the trim, so they need neither lock nor checksum.
const (
	useInterval = time.Hour
	useFileName = "2006-01-02T15"
	// useFilesKept is about a month of working hours. A record that was not hit
	// in any of them ranks by the time that it was written.
	useFilesKept = 200
	useSize      = 8 + 8 // short key, time
)

// shortID stands for a digest where a collision costs a miss at worst.
type shortID uint64

func shorten(digest hashing.Digest) shortID { return shortID(binary.LittleEndian.Uint64(digest[:])) }

// noteUses adds to this hour's file the keys that it does not have yet.
func (l layout) noteUses(keys []hashing.Digest, now time.Time) error {
	if len(keys) == 0 {
		return nil
	}
	path := filepath.Join(l.used(), now.UTC().Format(useFileName))
	noted := make(map[shortID]int64, len(keys))
	readUses(path, noted)
	isNewHour := len(noted) == 0
	var notes []byte
	for _, key := range keys {
		if id := shorten(key); noted[id] == 0 {
			noted[id] = now.UnixNano()
			notes = binary.LittleEndian.AppendUint64(notes, uint64(id))
			notes = binary.LittleEndian.AppendUint64(notes, uint64(now.UnixNano()))
		}
	}
	if len(notes) == 0 {
		return nil
	}
	err := appendToFile(path, notes)
	if isNewHour {
		files := l.useFiles()
		for _, old := range files[:max(0, len(files)-useFilesKept)] {
			err = errors.Join(err, removeFile(old))
		}
	}
	return err
}

// useFiles returns the paths of the notes, oldest first.
func (l layout) useFiles() (paths []string) {
	entries, _ := os.ReadDir(l.used())
	for _, entry := range entries {
		if _, err := time.Parse(useFileName, entry.Name()); err == nil {
			paths = append(paths, filepath.Join(l.used(), entry.Name()))
		}
	}
	return paths
}

// lastUses returns when each record was last noted, in Unix nanoseconds.
func (l layout) lastUses() map[shortID]int64 {
	uses := map[shortID]int64{}
	for _, path := range l.useFiles() {
		readUses(path, uses)
	}
	return uses
}

func readUses(path string, uses map[shortID]int64) {
	notes, _ := os.ReadFile(path)
	for note := range slices.Chunk(notes[:len(notes)-len(notes)%useSize], useSize) {
		uses[shortID(binary.LittleEndian.Uint64(note))] = int64(binary.LittleEndian.Uint64(note[8:]))
	}
}
