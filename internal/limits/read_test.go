package limits

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big")
	if _, err := ReadFile(path); !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), path) != 1 {
		t.Errorf("a missing file gave %v", err)
	}
	for size, want := range map[int64]error{FileBytes: nil, FileBytes + 1: ErrFileBytes} {
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, size)); err != nil {
			t.Fatal(err)
		}
		if data, err := ReadFile(path); !errors.Is(err, want) || err == nil && int64(len(data)) != size {
			t.Errorf("%d bytes gave %d and %v", size, len(data), err)
		}
	}
}
