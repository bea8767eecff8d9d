//go:build linux

package cache

import (
	"os"
	"syscall"
	"testing"
)

// A limit on the size of files fails a write halfway, as a full disk does.
func TestAFullDiskLeavesNoStaleEntry(t *testing.T) {
	c := In(t.TempDir())
	c.Put("key", Entry{Body: []byte("old")})
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	c.Put("key", Entry{Body: make([]byte, 2<<20)})
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(c.folder); len(left) > 0 {
		t.Errorf("the cache holds %v", left)
	}
}
