package limits

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ReadAll reads to the end, or returns ErrFileBytes.
func ReadAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, FileBytes+1))
	if len(data) > FileBytes {
		return nil, ErrFileBytes
	}
	return data, err
}

// ReadFile is ReadAll for a file on disk. An error names the file.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = ReadAll(file)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}
