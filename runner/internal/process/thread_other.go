//go:build !linux

package process

// OnDisposableThread starts do. Only on Linux does it matter on which thread.
func OnDisposableThread(do func()) { go do() }
