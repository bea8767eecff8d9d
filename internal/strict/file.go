package strict

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/compatctl/compatctl/internal/limits"
)

// ReadFile reads as much of a file as Open takes, and one byte more. An error names the file.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, limits.FileBytes+1))
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", path, pathError.Err)
	}
	return data, err
}
