package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 24 MB before it is first collected, and then restores the usual GC percentage.
// Most runs end below that, and would otherwise spend a third of their time collecting a small heap.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(600) // the first goal is 4 MB for each 100
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// collectSoonerNearLimit keeps garbage from doubling the memory of a run whose input is near the size limits.
func collectSoonerNearLimit() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(800 << 20)
	}
}
