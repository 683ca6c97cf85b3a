package hashing

import (
	"encoding/binary"
	"hash/crc32"
	"unsafe"
)

// A frame is one folder in the index. Numbers are little-endian.
//
//	frame  = length:4 crc:4 text(path) vouched:1 stamp count:4 entry...
//	entry  = text(name) kind:1 vouched:1 [stamp digest:32 text]
//	stamp  = size:8 mtime:8 ctime:8 inode:8 permissions:2 kind:1
//	text   = length:varint bytes
const (
	frameHeaderSize = 8
	stampSize       = 35
	leastEntrySize  = 4
	usualEntrySize  = 88
)

func encodeFolder(f *folder) []byte {
	b := make([]byte, frameHeaderSize, 64+len(f.path)+usualEntrySize*len(f.entries))
	b = appendStamp(appendBool(AppendText(b, f.path), f.vouched), f.stamp)
	b = binary.LittleEndian.AppendUint32(b, uint32(len(f.entries)))
	for i := range f.entries {
		e := f.at(i)
		b = appendBool(append(AppendText(b, e.name), byte(e.kind)), e.vouched)
		if e.vouched {
			b = AppendText(append(appendStamp(b, e.stamp), e.digest[:]...), e.text)
		}
	}
	binary.LittleEndian.PutUint32(b, uint32(len(b)))
	binary.LittleEndian.PutUint32(b[4:], crc32.ChecksumIEEE(b[frameHeaderSize:]))
	return b
}

// AppendText gives the length first, so that no two lists of texts read the same.
func AppendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

func appendBool(b []byte, value bool) []byte {
	if value {
		return append(b, 1)
	}
	return append(b, 0)
}

func appendStamp(b []byte, s stamp) []byte {
	for _, n := range [...]uint64{uint64(s.size), uint64(s.mtime), uint64(s.ctime), s.inode} {
		b = binary.LittleEndian.AppendUint64(b, n)
	}
	return append(binary.LittleEndian.AppendUint16(b, s.permissions), byte(s.kind))
}

// cutFrame returns the frame at the start of data and its path, if it is whole.
func cutFrame(data []byte) (frame []byte, path string, ok bool) {
	if len(data) < frameHeaderSize {
		return nil, "", false
	}
	size := uint64(binary.LittleEndian.Uint32(data))
	if size < frameHeaderSize || size > uint64(len(data)) {
		return nil, "", false
	}
	d := decoder{rest: data[frameHeaderSize:size]}
	path = d.text()
	return data[:size], path, !d.short
}

// entriesIn returns the count that a frame gives, damaged or not.
func entriesIn(frame []byte) uint32 {
	d := decoder{rest: frame[frameHeaderSize:]}
	d.text()
	d.take(1 + stampSize)
	return binary.LittleEndian.Uint32(d.take(4))
}

// decodeFolder fills f from a frame, or leaves it empty if the frame is damaged.
func decodeFolder(frame []byte, f *folder, newEntries func(int) []entry) {
	d := decoder{rest: frame[frameHeaderSize:]}
	if crc32.ChecksumIEEE(d.rest) != binary.LittleEndian.Uint32(frame[4:]) {
		return
	}
	d.text()
	vouched, stamp := d.take(1)[0] == 1, d.stamp()
	count := uint64(binary.LittleEndian.Uint32(d.take(4)))
	if count > uint64(len(d.rest)/leastEntrySize) {
		return
	}
	entries := newEntries(int(count))
	for i := range entries {
		e := &entries[i]
		e.name = d.text()
		flags := d.take(2)
		if e.kind, e.vouched = kind(flags[0]), flags[1] == 1; e.vouched {
			e.stamp, e.digest, e.text = d.stamp(), Digest(d.take(len(e.digest))), d.text()
		}
	}
	if !d.short {
		f.vouched, f.stamp, f.entries = vouched, stamp, entries
	}
}

// decoder reads fields, and yields zeros once it has run short.
type decoder struct {
	rest  []byte
	short bool
}

func (d *decoder) take(n int) []byte {
	if n > len(d.rest) {
		d.rest, d.short = nil, true
		return make([]byte, n)
	}
	field := d.rest[:n]
	d.rest = d.rest[n:]
	return field
}

// text shares the frame's memory, which is never written again.
func (d *decoder) text() string {
	length, width := binary.Uvarint(d.rest)
	if width <= 0 || length > uint64(len(d.rest)-width) {
		d.rest, d.short = nil, true
		return ""
	}
	field := d.take(width + int(length))[width:]
	if length == 0 {
		return ""
	}
	return unsafe.String(&field[0], len(field))
}

func (d *decoder) stamp() stamp {
	b, le := d.take(stampSize), binary.LittleEndian
	return stamp{
		size: int64(le.Uint64(b)), mtime: int64(le.Uint64(b[8:])), ctime: int64(le.Uint64(b[16:])),
		inode: le.Uint64(b[24:]), permissions: le.Uint16(b[32:]), kind: kind(b[34]),
	}
}
