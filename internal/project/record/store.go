package record

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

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
	lock, err := lockFolderOf(ctx, path)
	if err != nil {
		return fmt.Errorf("%s: cannot lock: %w", path, err)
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

const (
	lockPatience = time.Minute
	lockRetry    = 20 * time.Millisecond
)

// lockFolderOf locks the folder and not the file, which is replaced, nor a lock file, which would be left behind.
// Where a folder cannot be locked, as on Windows and NFS, a file among the temporary files stands for it.
func lockFolderOf(ctx context.Context, path string) (*flock.Flock, error) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience, errors.New("another program has held its folder for a minute"))
	defer cancel()
	lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	if _, err = lock.TryLockContext(ctx, lockRetry); err != nil && ctx.Err() == nil {
		lock = flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("compatctl-%x.lock", sha256.Sum256([]byte(folder)))))
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return lock, err
}
