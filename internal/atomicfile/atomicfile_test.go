package atomicfile

import (
	"bytes"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func write(t *testing.T, path, text string, perm fs.FileMode) {
	t.Helper()
	if err := Write(path, []byte(text), perm); err != nil {
		t.Error(err)
	}
}

func wantFile(t *testing.T, path, text string, perm fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(path); string(got) != text || runtime.GOOS != "windows" && info.Mode() != perm {
		t.Errorf("%s holds %q with mode %s", path, got, info.Mode())
	}
}

func TestAnExistingFileKeepsItsPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a", "the first text", 0o640)
	wantFile(t, "a", "the first text", 0o640)
	write(t, "a", "shorter", 0o666)
	wantFile(t, "a", "shorter", 0o640)
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestALinkKeepsPointingAtTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "target", "old", 0o600)
	if err := os.Symlink("target", "link"); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	write(t, "link", "new", 0o644)
	wantFile(t, "target", "new", 0o600)
	if target, _ := os.Readlink("link"); target != "target" {
		t.Error("the link was replaced")
	}
}

func TestErrorsNameTheFileAndNoTemporaryOne(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "file", "old", 0o644)
	for _, path := range []string{".", "absent/a", "file/a"} {
		if err := Write(path, nil, 0o644); err == nil || !strings.HasPrefix(err.Error(), path+": cannot write: ") || strings.Contains(err.Error(), ".tmp") {
			t.Errorf("%s: %v", path, err)
		}
	}
	wantFile(t, "file", "old", 0o644)
}

func TestAReaderNeverMeetsHalfAFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not replace a file that is open")
	}
	t.Chdir(t.TempDir())
	const size = 1 << 18
	var writers sync.WaitGroup
	for _, letter := range []string{"a", "b", "c", "d"} {
		writers.Go(func() {
			for range 10 {
				write(t, "shared", strings.Repeat(letter, size), 0o644)
				if got, err := os.ReadFile("shared"); len(got) != size || bytes.Count(got, got[:1]) != size {
					t.Errorf("read %d mixed bytes, %v", len(got), err)
				}
			}
		})
	}
	writers.Wait()
}
