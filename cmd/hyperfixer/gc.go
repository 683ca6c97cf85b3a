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
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, 50)
}
