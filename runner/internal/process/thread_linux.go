package process

import (
	"runtime"
	"syscall"
)

// OnDisposableThread starts do on a thread that ends with it, so that nothing
// that do changes about its thread reaches other work.
func OnDisposableThread(do func()) {
	go func() {
		runtime.LockOSThread()
		if syscall.Gettid() != syscall.Getpid() {
			do()
			return
		}
		// Go never ends the main thread. While this goroutine holds it, the next gets another.
		started := make(chan struct{})
		OnDisposableThread(func() {
			close(started)
			do()
		})
		<-started
		runtime.UnlockOSThread()
	}()
}
