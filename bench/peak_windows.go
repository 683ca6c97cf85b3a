package main

import "os"

// peakBytes is unknown on Windows, where the benchmark compiles but its gates do not run.
func peakBytes(*os.ProcessState) int64 { return 0 }
