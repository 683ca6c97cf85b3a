package cas

import (
	"maps"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// survey is all that the store holds, as a trim needs to see it.
type survey struct {
	entries []entry
	files   map[hashing.Digest]*blobFile
	homes   map[shortID]*blobFile // the file that each blob lies in
}

// entry is what is kept or dropped as one: a record with the files of its
// blobs, or a file of blobs that no record names, perhaps not yet.
type entry struct {
	key     hashing.Digest // the record's, unless this is an orphan
	size    int64          // without the files
	lastUse int64          // Unix nanoseconds
	files   []*blobFile
	orphan  bool
	broken  bool // it can never hit
}

type blobFile struct {
	size     int64 // with the rows that point into it
	written  int64 // Unix nanoseconds
	hasBlobs bool
	claimed  bool // a record needs it
	kept     bool
}

func takeSurvey(db *pebble.DB, root layout) (*survey, error) {
	found := &survey{files: map[hashing.Digest]*blobFile{}, homes: map[shortID]*blobFile{}}
	listing, err := listDigests(root.blobs())
	if err != nil {
		return nil, err
	}
	for name, entry := range listing {
		if info, err := entry.Info(); err == nil {
			found.files[name] = &blobFile{size: onDisk(info.Size()), written: info.ModTime().UnixNano()}
		}
	}
	if err := scanRows(db, blobRow, found.addBlob); err != nil {
		return nil, err
	}
	uses := root.lastUses()
	err = scanRows(db, recordRow, func(key hashing.Digest, value []byte) error {
		found.addRecord(key, value, uses[shorten(key)])
		return nil
	})
	for _, file := range found.files {
		if file.hasBlobs && !file.claimed {
			found.entries = append(found.entries, entry{orphan: true, lastUse: file.written, files: []*blobFile{file}})
		}
	}
	return found, err
}

// addBlob passes over a row that is damaged or has lost its file, which the
// trim then deletes.
func (s *survey) addBlob(blob hashing.Digest, value []byte) error {
	at, err := decodeLocation(blob, value)
	if file := s.files[at.file]; err == nil && file != nil {
		file.hasBlobs = true
		file.size += rowSize(value)
		s.homes[shorten(blob)] = file
	}
	return nil
}

func (s *survey) addRecord(key hashing.Digest, value []byte, lastHit int64) {
	record, written, err := decodeRecord(key, value)
	added := entry{
		key:     key,
		size:    rowSize(value),
		lastUse: max(written.UnixNano(), lastHit),
		broken:  err != nil,
	}
	needed := map[*blobFile]bool{}
	for _, blob := range record.Blobs {
		if file := s.homes[shorten(blob)]; file != nil {
			needed[file], file.claimed = true, true
		} else {
			added.broken = true
		}
	}
	added.files = slices.Collect(maps.Keys(needed))
	s.entries = append(s.entries, added)
}

// rowOverhead allows for pebble's own bytes beside a key and its value.
const rowOverhead = 12

func rowSize(value []byte) int64 { return int64(1 + digestSize + len(value) + rowOverhead) }
