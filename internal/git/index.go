package git

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
)

// The layout is that of gitformat-index(5).
const (
	indexHeaderSize = 12
	entryStatSize   = 40 // times, device, inode, mode, owner and size
	extendedFlag    = 0x4000
	nameLengthMask  = 0xfff

	// The index streams through a buffer that fits the processor's cache,
	// refilled so as to always hold one entry of the longest supported size.
	indexBufferSize = 128 << 10
	maxEntrySize    = 33 << 10
)

var errDamagedIndex = errors.New("the index is damaged")

// indexReader reads the paths of an index file in order. It leaves the checksum
// unverified, as git does, since that would take several times longer.
type indexReader struct {
	file     *os.File
	size     int64
	hashSize int
	version  uint32
	count    int

	buf      []byte
	pos, end int   // the unread part of buf
	read     int64 // how much of the file has entered buf
	previous []byte
	entry    []byte // starts at the entry that next last returned
}

func newIndexReader(file *os.File, hashSize int) (*indexReader, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	r := &indexReader{file: file, size: info.Size(), hashSize: hashSize, buf: make([]byte, min(info.Size(), indexBufferSize))}
	if err := r.fill(); err != nil {
		return nil, err
	}
	if r.end < indexHeaderSize || string(r.buf[:4]) != "DIRC" {
		return nil, errDamagedIndex
	}
	if r.version = binary.BigEndian.Uint32(r.buf[4:]); r.version < 2 || r.version > 4 {
		return nil, fmt.Errorf("index version %d is not supported", r.version)
	}
	count := int64(binary.BigEndian.Uint32(r.buf[8:]))
	if count > r.size/int64(entryStatSize+hashSize) {
		return nil, errDamagedIndex
	}
	r.count, r.pos = int(count), indexHeaderSize
	return r, nil
}

func (r *indexReader) fill() error {
	r.end, r.pos = copy(r.buf, r.buf[r.pos:r.end]), 0
	want := int(min(int64(len(r.buf)-r.end), r.size-r.read))
	n, err := io.ReadFull(r.file, r.buf[r.end:r.end+want])
	r.end, r.read = r.end+n, r.read+int64(n)
	return err
}

// next returns the next entry's path, valid until the following call.
func (r *indexReader) next() ([]byte, error) {
	if r.end-r.pos < maxEntrySize && r.read < r.size {
		if err := r.fill(); err != nil {
			return nil, err
		}
	}
	entry := r.buf[r.pos:r.end]
	r.entry = entry
	start := entryStatSize + r.hashSize + 2
	if len(entry) < start+2 {
		return nil, errDamagedIndex
	}
	flags := binary.BigEndian.Uint16(entry[start-2:])
	if flags&extendedFlag != 0 {
		start += 2
	}
	length := int(flags & nameLengthMask)
	if r.version == 4 {
		return r.expand(entry, start, length)
	}
	if length == nameLengthMask {
		length = bytes.IndexByte(entry[start:], 0)
	}
	size := (start + length + 8) &^ 7 // padded with NULs, at least one
	if length < 0 || size > len(entry) || entry[start+length] != 0 {
		return nil, errDamagedIndex
	}
	r.pos += size
	return entry[start : start+length], nil
}

// expand reads a version 4 path: how much of the previous one to drop, then
// what to append.
func (r *indexReader) expand(entry []byte, at, length int) ([]byte, error) {
	drop := -1
	for more := true; more; at++ {
		if at == len(entry) || drop > len(r.previous) {
			return nil, errDamagedIndex
		}
		drop, more = (drop+1)<<7|int(entry[at]&0x7f), entry[at]&0x80 != 0
	}
	added := bytes.IndexByte(entry[at:], 0)
	if added < 0 || drop > len(r.previous) {
		return nil, errDamagedIndex
	}
	r.previous = append(r.previous[:len(r.previous)-drop], entry[at:at+added]...)
	if min(len(r.previous), nameLengthMask) != length {
		return nil, errDamagedIndex
	}
	r.pos += at + added + 1
	return r.previous, nil
}

// sharedIndex reads the extensions that follow the entries. It returns the
// name of the file that holds the rest of a split index, or "".
func (r *indexReader) sharedIndex() (name string, err error) {
	const headerSize = 8
	at, end := r.read-int64(r.end-r.pos), r.size-int64(r.hashSize)
	head := make([]byte, headerSize+r.hashSize)
	for at+headerSize <= end {
		if _, err := r.file.ReadAt(head, at); err != nil {
			return "", err
		}
		switch signature, id := string(head[:4]), head[headerSize:]; {
		case signature == "link":
			if len(bytes.Trim(id, "\x00")) > 0 {
				name = "sharedindex." + hex.EncodeToString(id)
			}
		case signature != "sdir" && !within(signature[0], 'A', 'Z'): // capitals mark the optional ones
			return "", fmt.Errorf("index extension %q is not supported", signature)
		}
		at += headerSize + int64(binary.BigEndian.Uint32(head[4:]))
	}
	if at != end {
		return "", errDamagedIndex
	}
	return name, nil
}
