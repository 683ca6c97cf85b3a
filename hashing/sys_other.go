//go:build !linux

package hashing

const (
	searchOnly     = 0
	keepAccessTime = 0
)

func allocate[T byte | entry](n int) []T { return make([]T, n) }
