package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// postponeGC lets the heap reach 56 MB before the first collection, which most
// runs then never need, and collects briskly from there.
func postponeGC() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const firstHeapMB, defaultFirstHeapMB = 56, 4
	debug.SetGCPercent(100 * firstHeapMB / defaultFirstHeapMB)
	// The cleanup waits for a sweep, which a busy process puts off until its next
	// collection. Without a limit meanwhile, that would come at 15 times the heap.
	limit := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(limit, 2*firstHeapMB<<20))
	runtime.AddCleanup(new(*int), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, 50)
}
