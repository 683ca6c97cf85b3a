package report

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
)

// One flipped bit in an optional field's name would drop that field, and with it
// a caveat or a check for staleness. So a checksum follows "generatedAt" and covers
// the rest of the text. The fields before it are checked against the gates.

const checksumName = `  "checksum": `

func checksumLine(rest []byte) []byte {
	return fmt.Appendf(nil, "%s\"%08x\",\n", checksumName, crc32.ChecksumIEEE(rest))
}

func withChecksum(text []byte) []byte {
	const timestampEnd = "Z\",\n"
	at := bytes.Index(text, []byte(timestampEnd)) + len(timestampEnd)
	return slices.Insert(text, at, checksumLine(text[at:])...)
}

func verifyChecksum(text []byte) error {
	if at := bytes.Index(text, []byte(checksumName)); at >= 0 {
		if _, rest, _ := bytes.Cut(text[at:], []byte("\n")); bytes.HasPrefix(text[at:], checksumLine(rest)) {
			return nil
		}
	}
	return errors.New("it fails its checksum, so it was damaged or edited; run again")
}
