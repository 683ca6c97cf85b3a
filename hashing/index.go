package hashing

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hyperfixer/hyperfixer/internal/atomicfile"
)

// indexHeader starts the file. A file with any other is replaced.
const indexHeader = "hyperfixer index 1\n"

// index is the stat index: a log of records, one a folder, in which a later
// record replaces an earlier one. An edit costs one short append; the log is
// rewritten when too much of it has been replaced.
type index struct {
	path string

	spare     []entry
	spareUsed atomic.Int64

	mu      sync.Mutex
	records map[string]*record
	noted   map[*folder]struct{} // hold news that is in no record yet
	dirty   bool
	size    int // of the file; 0 if it cannot be appended to
}

// These spare a second copy of what is short, or what only a few snapshots look at.
const (
	leastSharedEntries   = 128
	recallsBeforeSharing = 4
)

type record struct {
	frame         []byte
	used, unsaved bool
	recalls       int
	shared        *listing
}

// loadIndex reads the records up to the first that is cut short.
func loadIndex(path string) *index {
	data := readWhole(path)
	x := &index{path: path, records: make(map[string]*record, len(data)/1024), noted: map[*folder]struct{}{}}
	rest, ok := bytes.CutPrefix(data, []byte(indexHeader))
	for ok && len(rest) > 0 {
		var frame []byte
		var name string
		if frame, name, ok = cutFrame(rest); ok {
			x.records[name] = &record{frame: frame}
			rest = rest[len(frame):]
		}
	}
	x.spare = allocate[entry](len(data) / usualEntrySize)
	if ok {
		x.size = len(data)
	}
	return x
}

// readWhole returns as much of the file as can be read.
func readWhole(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	data := allocate[byte](int(info.Size()))
	n, _ := io.ReadFull(file, data)
	return data[:n]
}

// recall fills the folder with what was last known of it.
func (x *index) recall(f *folder) {
	x.mu.Lock()
	r := x.records[f.path]
	var shared *listing
	if r != nil {
		if r.recalls++; r.recalls == recallsBeforeSharing && entriesIn(r.frame) >= leastSharedEntries {
			r.shared = &listing{}
		}
		r.used, shared = true, r.shared
	}
	x.mu.Unlock()
	if shared != nil && !f.lone {
		shared.lend(r.frame, f)
	} else if r != nil {
		decodeFolder(r.frame, f, x.newEntries)
	}
}

// newEntries cuts entries from one block, as long as the loaded file has any left to decode.
func (x *index) newEntries(n int) []entry {
	if end := int(x.spareUsed.Add(int64(n))); end <= len(x.spare) {
		return x.spare[end-n : end : end]
	}
	return make([]entry, n)
}

// note marks a folder as holding news.
func (x *index) note(f *folder) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.noted[f] = struct{}{}
}

// absorb turns the noted folders into records, for later snapshots to recall.
func (x *index) absorb(each func(n int, do func(int))) {
	x.mu.Lock()
	noted := slices.Collect(maps.Keys(x.noted))
	x.noted = map[*folder]struct{}{}
	x.mu.Unlock()
	each(len(noted), func(i int) {
		f := noted[i]
		f.mu.Lock()
		frame := encodeFolder(f)
		f.mu.Unlock()
		x.mu.Lock()
		if old := x.records[f.path]; old == nil || !bytes.Equal(old.frame, frame) {
			x.records[f.path], x.dirty = &record{frame: frame, used: true, unsaved: true}, true
		}
		x.mu.Unlock()
	})
}

func (x *index) save() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.dirty {
		return nil
	}
	x.dirty = false
	live, fresh := 0, 0
	for _, r := range x.records {
		live += len(r.frame)
		if r.unsaved {
			fresh += len(r.frame)
		}
	}
	const slack = 16 << 10 // spares a small index a rewrite every few edits
	if x.size > 0 && x.size+fresh < live+live/8+slack && x.append(fresh) == nil {
		return nil
	}
	return x.rewrite()
}

// append adds the unsaved records in one write, so that processes do not interleave.
func (x *index) append(size int) error {
	data := make([]byte, 0, size)
	for _, r := range x.records {
		if r.unsaved {
			data, r.unsaved = append(data, r.frame...), false
		}
	}
	file, err := os.OpenFile(x.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	x.size += size
	return errors.Join(err, file.Close())
}

// rewrite replaces the file, leaving out what is gone from the disk.
func (x *index) rewrite() error {
	frames := [][]byte{[]byte(indexHeader)}
	x.size = len(indexHeader)
	for path, r := range x.records {
		if !r.used {
			if _, err := statPath(path); errors.Is(err, fs.ErrNotExist) {
				delete(x.records, path)
				continue
			}
		}
		frames, r.unsaved = append(frames, r.frame), false
		x.size += len(r.frame)
	}
	return atomicfile.Write(x.path, frames...)
}
