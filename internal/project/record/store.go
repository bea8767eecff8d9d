package record

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/compatctl/compatctl/internal/atomicfile"
	"github.com/compatctl/compatctl/internal/limits"
)

// Read reads the record at path. A missing file is an error that matches fs.ErrNotExist.
func Read(path string) (*Record, error) {
	data, err := limits.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// ReadOrStart is Read, with an empty record for a missing file.
func ReadOrStart(path string) (*Record, error) {
	record, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &Record{}, nil
	}
	return record, err
}

// Update changes the record at path, or creates it. Other updates wait, so none is lost.
// The file stays as it was if it is damaged, or if change alters nothing.
func Update(ctx context.Context, path string, change func(*Record)) error {
	lock, err := atomicfile.Lock(ctx, path)
	if err != nil {
		return err
	}
	defer lock.Close()
	record, err := ReadOrStart(path)
	if err != nil {
		return err
	}
	before := record.Bytes()
	change(record)
	after := record.Bytes()
	if bytes.Equal(before, after) {
		return nil
	}
	if _, err := Parse(path, after); err != nil {
		return fmt.Errorf("nothing was written, since the new record could not be read back: %w", err)
	}
	return atomicfile.Write(path, after, 0o644)
}
