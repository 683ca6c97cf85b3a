package cas

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"time"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// rowKind is the first byte of a pebble key; a digest follows it.
type rowKind byte

const (
	blobRow   rowKind = 'b' // content digest to location
	recordRow rowKind = 'r' // action key to record
	// sizeRow is the one row that holds the store's size. Every commit writes
	// it, so all new tables overlap, which is what makes pebble merge them.
	sizeRow rowKind = 's'
)

const (
	digestSize       = len(hashing.Digest{})
	checksumSize     = 4
	recordHeaderSize = 8 + 4 // time written, number of blobs
	locationSize     = digestSize + 4 + 4
)

var errBadRow = errors.New("an entry fails its checksum")

func rowKey(kind rowKind, id hashing.Digest) []byte { return append([]byte{byte(kind)}, id[:]...) }

// checksum covers the id too, so that a value is valid in its own row only.
func checksum(id hashing.Digest, body []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(id[:]), crc32.IEEETable, body)
}

func seal(id hashing.Digest, body []byte) []byte {
	return binary.LittleEndian.AppendUint32(body, checksum(id, body))
}

// unseal returns the body of a sealed value, which has at least minSize bytes.
func unseal(id hashing.Digest, value []byte, minSize int) ([]byte, error) {
	end := len(value) - checksumSize
	if end < minSize || binary.LittleEndian.Uint32(value[end:]) != checksum(id, value[:end]) {
		return nil, damaged(errBadRow)
	}
	return value[:end], nil
}

func encodeRecord(key hashing.Digest, record Record, written time.Time) []byte {
	body := make([]byte, 0, recordHeaderSize+len(record.Blobs)*digestSize+len(record.Data)+checksumSize)
	body = binary.LittleEndian.AppendUint64(body, uint64(written.UnixNano()))
	body = binary.LittleEndian.AppendUint32(body, uint32(len(record.Blobs)))
	for _, blob := range record.Blobs {
		body = append(body, blob[:]...)
	}
	return seal(key, append(body, record.Data...))
}

// decodeRecord returns a record that shares no memory with value.
func decodeRecord(key hashing.Digest, value []byte) (record Record, written time.Time, err error) {
	body, err := unseal(key, value, recordHeaderSize)
	if err != nil {
		return record, written, err
	}
	written = time.Unix(0, int64(binary.LittleEndian.Uint64(body)))
	count, body := binary.LittleEndian.Uint32(body[8:]), body[recordHeaderSize:]
	if uint64(count) > uint64(len(body)/digestSize) {
		return record, written, damaged(errBadRow)
	}
	record.Blobs = slices.Grow(record.Blobs, int(count))
	for range count {
		record.Blobs, body = append(record.Blobs, hashing.Digest(body)), body[digestSize:]
	}
	record.Data = append(record.Data, body...)
	return record, written, nil
}

// location says where in a file under blobs/ a blob lies.
type location struct {
	file hashing.Digest
	// offset and length are those of an S2 block in a pack. Both are zero for
	// a large blob, whose file is one S2 stream.
	offset, length uint32
}

func (l location) packed() bool { return l.length > 0 }

func encodeLocation(blob hashing.Digest, l location) []byte {
	body := append(make([]byte, 0, locationSize+checksumSize), l.file[:]...)
	body = binary.LittleEndian.AppendUint32(body, l.offset)
	return seal(blob, binary.LittleEndian.AppendUint32(body, l.length))
}

func decodeLocation(blob hashing.Digest, value []byte) (location, error) {
	body, err := unseal(blob, value, locationSize)
	if err != nil {
		return location{}, err
	}
	return location{
		file:   hashing.Digest(body),
		offset: binary.LittleEndian.Uint32(body[digestSize:]),
		length: binary.LittleEndian.Uint32(body[digestSize+4:]),
	}, nil
}
