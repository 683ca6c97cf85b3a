package cas

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// aged returns a store with records 0 to count-1, after cycles more commits.
func aged(b *testing.B, count, cycles int) string {
	dir := b.TempDir()
	s := open(b, dir, 0)
	for n := range count {
		put(b, s, n)
	}
	for n := range cycles {
		commit(b, s, count+n)
	}
	return dir
}

func BenchmarkHitPath(b *testing.B) {
	for _, gates := range []int{3, 200} {
		for _, cycles := range []int{1, 1000, 1001, 1002, 1003} {
			b.Run(fmt.Sprintf("gates=%d/cycles=%d", gates, cycles), func(b *testing.B) {
				dir := aged(b, gates, cycles)
				b.ReportAllocs()
				for b.Loop() {
					s := New(dir, 0)
					for n := range gates {
						if _, err := s.Get(b.Context(), key(n)); err != nil {
							b.Fatal(err)
						}
					}
					check(b, s.Commit(b.Context()))
				}
			})
		}
	}
}

func BenchmarkCommitOneRecord(b *testing.B) {
	for _, records := range []int{3, 100_000} {
		b.Run(fmt.Sprint("records=", records), func(b *testing.B) {
			dir := aged(b, records, 10)
			b.ReportAllocs()
			for n := -1; b.Loop(); n-- {
				commit(b, New(dir, 0), n)
			}
		})
	}
}

func BenchmarkTenThousandSmallBlobs(b *testing.B) {
	contents := make([][]byte, 10_000)
	for n := range contents {
		contents[n] = bytes.Repeat(noise(n, 512), 4)
	}
	dir := b.TempDir()
	commit(b, New(dir, 0), 0, contents...)
	b.Run("store", func(b *testing.B) {
		for b.Loop() {
			commit(b, New(b.TempDir(), 0), 0, contents...)
		}
	})
	b.Run("restore", func(b *testing.B) {
		for b.Loop() {
			s := New(dir, 0)
			record, err := s.Get(b.Context(), key(0))
			for _, blob := range record.Blobs {
				if err == nil {
					err = s.ReadBlob(b.Context(), blob, io.Discard)
				}
			}
			check(b, err)
			s.Release()
		}
	})
}

func BenchmarkLargeBlob(b *testing.B) {
	content := bytes.Repeat(noise(0, 50<<10), 1000)
	s := open(b, b.TempDir(), 0)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		commit(b, s, 0, content)
		check(b, s.ReadBlob(b.Context(), hashing.Sum(content), io.Discard))
	}
}
