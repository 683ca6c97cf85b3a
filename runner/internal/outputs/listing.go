// Package outputs stores what a gate wrote, and puts it back.
package outputs

import (
	"encoding/binary"
	"errors"
	"io/fs"

	"github.com/hyperfixer/hyperfixer/hashing"
)

var errMalformed = errors.New("the list of outputs is malformed")

// Encode returns the blob that lists the tree. Equal outputs have equal listings.
func Encode(tree *hashing.Tree) []byte {
	var data []byte
	for e := range tree.Entries() {
		data = appendEntry(data, e)
	}
	return data
}

func appendEntry(data []byte, e hashing.Entry) []byte {
	data = binary.LittleEndian.AppendUint32(data, uint32(e.Mode))
	return hashing.AppendText(hashing.AppendText(append(data, e.Digest[:]...), e.Path), e.Target)
}

func decode(data []byte) ([]hashing.Entry, error) {
	var entries []hashing.Entry
	for len(data) > 0 {
		var e hashing.Entry
		if len(data) < 4+len(e.Digest) {
			return nil, errMalformed
		}
		e.Mode, e.Digest = fs.FileMode(binary.LittleEndian.Uint32(data)), hashing.Digest(data[4:])
		data = data[4+len(e.Digest):]
		for _, text := range [...]*string{&e.Path, &e.Target} {
			length, width := binary.Uvarint(data)
			if width <= 0 || length > uint64(len(data)-width) {
				return nil, errMalformed
			}
			*text, data = string(data[width:width+int(length)]), data[width+int(length):]
		}
		if e.Mode != fs.ModeDir && e.Mode != fs.ModeSymlink && e.Mode != e.Mode.Perm() {
			return nil, errMalformed
		}
		entries = append(entries, e)
	}
	return entries, nil
}
