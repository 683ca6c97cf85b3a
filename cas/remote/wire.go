package remote

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

type tag = protowire.Number

// message is an encoded protobuf. Generated code would register its types at every start.
type message []byte

func (m message) bytes(tag tag, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, tag, protowire.BytesType), value)
}

func (m message) number(tag tag, value int64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, tag, protowire.VarintType), uint64(value))
}

// field is a value of either type that we use. The other half is zero.
type field struct {
	bytes  []byte
	number uint64
}

// reader takes messages apart. After the first fault it finds nothing.
type reader struct{ malformed bool }

func (r *reader) require(ok bool) bool {
	r.malformed = r.malformed || !ok
	return ok
}

func (r *reader) all(data []byte, wanted tag) iter.Seq[field] {
	return func(yield func(field) bool) {
		for len(data) > 0 && !r.malformed {
			tag, kind, size := protowire.ConsumeField(data)
			if !r.require(size > 0) {
				return
			}
			_, _, start := protowire.ConsumeTag(data)
			var f field
			switch kind {
			case protowire.BytesType:
				f.bytes, _ = protowire.ConsumeBytes(data[start:])
			case protowire.VarintType:
				f.number, _ = protowire.ConsumeVarint(data[start:])
			}
			if data = data[size:]; tag == wanted && !yield(f) {
				return
			}
		}
	}
}

func (r *reader) last(data []byte, wanted tag) (last field) {
	for last = range r.all(data, wanted) {
	}
	return last
}
