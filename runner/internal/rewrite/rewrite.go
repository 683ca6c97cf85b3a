// Package rewrite replaces fixed strings in a stream. strings.Replacer cannot:
// it misses a match that spans two writes.
package rewrite

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
)

// Pair is one replacement. Old has at least two bytes.
type Pair struct{ Old, New string }

// Table is a set of replacements, of which the longest to match wins. It is
// safe for concurrent use.
type Table struct {
	pairs []Pair
	// starts has a bit for the first two bytes of each Old, which rules out most places at once.
	starts *[1 << 16 / 64]uint64
}

// New returns a table of the pairs.
func New(pairs []Pair) *Table {
	t := &Table{pairs: slices.Clone(pairs)}
	slices.SortStableFunc(t.pairs, func(a, b Pair) int { return cmp.Compare(len(b.Old), len(a.Old)) })
	if len(pairs) > 0 {
		t.starts = new([1 << 16 / 64]uint64)
	}
	for _, pair := range pairs {
		start := uint16(pair.Old[0])<<8 | uint16(pair.Old[1])
		t.starts[start/64] |= 1 << (start % 64)
	}
	return t
}

// String returns text with the replacements made.
func (t *Table) String(text string) string {
	if !slices.ContainsFunc(t.pairs, func(p Pair) bool { return strings.Contains(text, p.Old) }) {
		return text
	}
	out, _ := t.rewrite(nil, []byte(text), true)
	return string(out)
}

// rewrite appends the rewritten data to out. Unless the data is the last, it
// stops where a match may have begun, and returns the rest.
func (t *Table) rewrite(out, data []byte, last bool) (_, rest []byte) {
	copied := 0
	for i := 0; i < len(data); i++ {
		if i+1 < len(data) {
			if start := uint16(data[i])<<8 | uint16(data[i+1]); t.starts[start/64]&(1<<(start%64)) == 0 {
				continue
			}
		}
		for _, pair := range t.pairs {
			n := min(len(pair.Old), len(data)-i)
			if string(data[i:i+n]) != pair.Old[:n] || n < len(pair.Old) && last {
				continue
			}
			out = append(out, data[copied:i]...)
			if n < len(pair.Old) {
				return out, data[i:]
			}
			out, copied = append(out, pair.New...), i+n
			i = copied - 1
			break
		}
	}
	return append(out, data[copied:]...), nil
}

// Writer rewrites what passes through it.
type Writer struct {
	table     *Table
	to        io.Writer
	held, out []byte
}

// Writer returns a Writer that writes to w. It must be flushed.
func (t *Table) Writer(w io.Writer) *Writer { return &Writer{table: t, to: w} }

// Write holds back the end of data if it may be the start of a match.
func (w *Writer) Write(data []byte) (int, error) {
	if len(w.table.pairs) == 0 {
		return w.to.Write(data)
	}
	size := len(data)
	if len(w.held) > 0 {
		w.held = append(w.held, data...)
		data = w.held
	}
	return size, w.pass(data, false)
}

// Flush writes what was held back.
func (w *Writer) Flush() error {
	if len(w.held) == 0 {
		return nil
	}
	return w.pass(w.held, true)
}

func (w *Writer) pass(data []byte, last bool) error {
	w.out, data = w.table.rewrite(w.out[:0], data, last)
	w.held = append(w.held[:0], data...)
	_, err := w.to.Write(w.out)
	return err
}

// OccursIn reports whether the stream holds anything that the table replaces.
func (t *Table) OccursIn(r io.Reader) (bool, error) {
	if len(t.pairs) == 0 {
		return false, nil
	}
	overlap := len(t.pairs[0].Old) - 1 // the longest
	buffer := make([]byte, overlap+32<<10)
	for kept := 0; ; {
		n, err := r.Read(buffer[kept:])
		data := buffer[:kept+n]
		if slices.ContainsFunc(t.pairs, func(p Pair) bool { return bytes.Contains(data, []byte(p.Old)) }) {
			return true, nil
		} else if err == io.EOF {
			return false, nil
		} else if err != nil {
			return false, err
		}
		kept = copy(buffer, data[max(0, len(data)-overlap):])
	}
}

// Empty reports whether the table replaces nothing.
func (t *Table) Empty() bool { return len(t.pairs) == 0 }
