package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func TestAnEntryIsWholeOrAbsent(t *testing.T) {
	seeded.Check(t, 300, func(t *rapid.T) {
		entry := rapid.Make[Entry]().Draw(t, "entry")
		data := encode(entry)
		if got, ok := decode(data); !ok || !cmp.Equal(got, entry, cmpopts.EquateEmpty()) {
			t.Fatalf("got %+v", got)
		}
		at := rapid.IntRange(0, len(data)-1).Draw(t, "at")
		if _, ok := decode(data[:at]); ok {
			t.Fatal("took an entry that was cut short")
		}
		data[at]++
		if got, ok := decode(data); ok && !bytes.Equal(got.Body, entry.Body) {
			t.Fatal("took a damaged body")
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(Entry{ETag: `"a"`, Body: []byte("text\n")}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if entry, ok := decode(data); ok && !bytes.HasSuffix(data, entry.Body) {
			t.Errorf("the body %q is not from the file", entry.Body)
		}
	})
}

func TestRunsShareACache(t *testing.T) {
	folder := t.TempDir()
	var runs sync.WaitGroup
	for _, letter := range []string{"a", "b", "c", "d"} {
		runs.Go(func() {
			for range 10 {
				In(folder).Put("key", Entry{ETag: letter, Body: bytes.Repeat([]byte(letter), 1<<16)})
				if got, ok := In(folder).Get("key"); ok && string(got.Body) != strings.Repeat(got.ETag, 1<<16) {
					t.Error("the body belongs to another ETag")
				}
			}
		})
	}
	runs.Wait()
	if _, ok := In(folder).Get("key"); !ok {
		t.Error("no entry is left")
	}
}

func TestWhatKilledRunsLeftIsSwept(t *testing.T) {
	folder := t.TempDir()
	In(folder).Put("old", Entry{})
	c := In(folder)
	long := time.Now().Add(-2 * abandonedAge)
	abandoned, inUse := filepath.Join(c.folder, ".a.1.tmp"), filepath.Join(c.folder, ".a.2.tmp")
	for _, err := range []error{
		os.WriteFile(abandoned, nil, 0o600), os.WriteFile(inUse, nil, 0o600), os.Chtimes(abandoned, long, long), os.Chtimes(c.path("old"), long, long),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	c.Put("new", Entry{})
	for path, stays := range map[string]bool{abandoned: false, inUse: true, c.path("old"): true} {
		if _, err := os.Stat(path); (err == nil) != stays {
			t.Errorf("%s: %v", path, err)
		}
	}
}
