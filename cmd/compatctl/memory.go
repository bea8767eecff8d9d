package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// delayFirstCollection lets the heap reach 24 MB before it is first collected, and then restores the usual GC percentage.
// Most runs end below that, and would otherwise spend a third of their time collecting a small heap.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(600) // the first goal is 4 MB for each 100
	runtime.AddCleanup(new([32]byte), collectSoonerWhenLarge, usual)
}

// collectSoonerWhenLarge runs after a collection, and again after each further one until the heap is large. From then on
// it may grow by only a quarter between collections, so that hundreds of charts do not take twice the memory they need.
func collectSoonerWhenLarge(usual int) {
	const large, percent = 96 << 20, 25
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if live[0].Value.Uint64() > large {
		debug.SetGCPercent(percent)
		return
	}
	debug.SetGCPercent(usual)
	runtime.AddCleanup(new([32]byte), collectSoonerWhenLarge, usual)
}

// collectSoonerNearLimit keeps garbage from doubling the memory of a run whose input is near the size limits.
func collectSoonerNearLimit() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(800 << 20)
	}
}
