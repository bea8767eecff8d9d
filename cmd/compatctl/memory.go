package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollections lets the heap reach 32 MB before it is first collected. Most runs end below that, and would otherwise
// spend a third of their time collecting a small heap.
func paceCollections() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(800) // the first goal is 4 MB for each 100
	runtime.AddCleanup(new([32]byte), afterCollection, struct{}{})
}

// afterCollection lets the heap grow by 48 MB before the next collection, or by a quarter if that is more.
// Rendering makes much garbage, and a large run must not take twice the memory that it needs.
func afterCollection(struct{}) {
	const room, leastPercent, mostPercent = 48 << 20, 25, 600
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := min(max(100*room/(live[0].Value.Uint64()+1), leastPercent), mostPercent)
	debug.SetGCPercent(int(percent))
	runtime.AddCleanup(new([32]byte), afterCollection, struct{}{})
}

// collectSoonerNearLimit keeps garbage from doubling the memory of a run whose input is near the size limits.
func collectSoonerNearLimit() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(800 << 20)
	}
}
