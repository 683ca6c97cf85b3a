package remote

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// A bundle is all that a server holds under one key. In protobuf's terms:
//
//	ActionResult { repeated OutputFile output_files = 2; Envelope stdout_raw = 5 }
//	Envelope     { Payload payload = 1; bytes checksum = 2; bytes signature = 3 }
//	Payload      { repeated Entry entries = 1 }
//	Entry        { bytes label = 1; bytes data = 2; repeated Blob blobs = 3; repeated Pack packs = 4 }
//	Blob         { bytes blake3 = 1; uint64 size = 2 }
//	Pack         { repeated uint64 members = 1; bytes inline = 2; bytes sha256 = 3; uint64 size = 4 }
//
// bazel-remote re-encodes the ActionResult, so only the payload is signed. The
// output files name the packs, so that a server keeps them with the bundle.

const (
	// format is in every address, so that versions which differ never meet.
	format = "hyperfixer bundle 1"
	// maxBundle leaves room for a pass of some 150,000 files.
	maxBundle  = 8 << 20
	maxEntries = 8
	// maxBlob keeps sums of sizes from overflowing.
	maxBlob = 1 << 40
)

var (
	errMalformed = errors.New("a record is malformed")
	errChecksum  = errors.New("a record is damaged, or belongs to another key")
	errSignature = errors.New("a record was signed with another key")
)

// Entry is one record in a bundle.
type Entry struct {
	// Label tells it from the others. It and Data are opaque here.
	Label, Data []byte
	Blobs       []Blob
	packs       []pack
}

// Blob is what a bundle says of a blob.
type Blob struct {
	Digest hashing.Digest
	Size   int64
}

// pack is some of an entry's blobs, end to end in one S2 stream.
type pack struct {
	members []int  // places in Entry.Blobs
	inline  []byte // the stream, if the bundle carries it
	// Otherwise it is in /cas/.
	sha256 [sha256.Size]byte
	size   int64
}

func (p *pack) path() string { return "cas/" + hex.EncodeToString(p.sha256[:]) }

func address(key hashing.Digest) hashing.Digest {
	return hashing.Sum(append([]byte(format), key[:]...))
}

// seal binds a payload to its key. Without a secret there is no signature.
func seal(key hashing.Digest, payload, secret []byte) (checksum, signature []byte) {
	at := address(key)
	sum := hashing.Sum(slices.Concat(at[:], payload))
	if len(secret) > 0 {
		mac := hmac.New(sha256.New, secret)
		mac.Write(sum[:])
		signature = mac.Sum(nil)
	}
	return sum[:], signature
}

func encodeBundle(key hashing.Digest, entries []Entry, secret []byte) []byte {
	var payload, result message
	named := map[string]bool{}
	for _, e := range entries {
		payload = payload.bytes(1, e.encode())
		for _, p := range e.packs {
			if p.inline == nil && !named[p.path()] {
				named[p.path()] = true
				digest := message{}.bytes(1, hex.AppendEncode(nil, p.sha256[:])).number(2, p.size)
				result = result.bytes(2, message{}.bytes(1, []byte(p.path())).bytes(2, digest))
			}
		}
	}
	checksum, signature := seal(key, payload, secret)
	return result.bytes(5, message{}.bytes(1, payload).bytes(2, checksum).bytes(3, signature))
}

func (e *Entry) encode() message {
	m := message{}.bytes(1, e.Label).bytes(2, e.Data)
	for _, b := range e.Blobs {
		m = m.bytes(3, message{}.bytes(1, b.Digest[:]).number(2, b.Size))
	}
	for _, p := range e.packs {
		var encoded message
		for _, member := range p.members {
			encoded = encoded.number(1, int64(member))
		}
		if p.inline != nil {
			encoded = encoded.bytes(2, p.inline)
		} else {
			encoded = encoded.bytes(3, p.sha256[:]).number(4, p.size)
		}
		m = m.bytes(4, encoded)
	}
	return m
}

// decodeBundle takes an unsigned bundle for an empty one, if there is a secret.
func decodeBundle(key hashing.Digest, data, secret []byte) (entries []Entry, err error) {
	var r reader
	envelope := r.last(data, 5).bytes
	payload, signature := r.last(envelope, 1).bytes, r.last(envelope, 3).bytes
	checksum, wanted := seal(key, payload, secret)
	switch {
	case r.malformed || envelope == nil:
		return nil, errMalformed
	case !slices.Equal(checksum, r.last(envelope, 2).bytes):
		return nil, errChecksum
	case wanted != nil && len(signature) == 0:
		return nil, nil
	case wanted != nil && !hmac.Equal(signature, wanted):
		return nil, errSignature
	}
	for f := range r.all(payload, 1) {
		entries = append(entries, r.entry(f.bytes))
		r.require(len(entries) <= maxEntries)
	}
	if r.malformed {
		return nil, errMalformed
	}
	return entries, nil
}

func (r *reader) entry(data []byte) Entry {
	e := Entry{Label: r.last(data, 1).bytes, Data: r.last(data, 2).bytes}
	for f := range r.all(data, 3) {
		e.Blobs = append(e.Blobs, Blob{r.digest(f.bytes, 1), r.size(f.bytes, 2)})
	}
	// Each blob is in exactly one pack.
	packed := make([]bool, len(e.Blobs))
	for f := range r.all(data, 4) {
		p := pack{inline: r.last(f.bytes, 2).bytes}
		if p.inline == nil {
			p.sha256, p.size = r.digest(f.bytes, 3), r.size(f.bytes, 4)
		}
		var plain int64
		for member := range r.all(f.bytes, 1) {
			if r.require(member.number < uint64(len(packed)) && !packed[member.number]) {
				packed[member.number], p.members = true, append(p.members, int(member.number))
				plain += e.Blobs[member.number].Size
			}
		}
		r.require(p.members != nil && p.size <= plain+plain/64+1024) // S2 adds less than that
		e.packs = append(e.packs, p)
	}
	r.require(!slices.Contains(packed, false))
	return e
}

func (r *reader) digest(data []byte, tag tag) (digest [32]byte) {
	found := r.last(data, tag).bytes
	r.require(len(found) == len(digest))
	copy(digest[:], found)
	return digest
}

func (r *reader) size(data []byte, tag tag) int64 {
	size := r.last(data, tag).number
	r.require(size <= maxBlob)
	return int64(size)
}
