package atomicfile

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPatience = time.Minute
	lockRetry    = 20 * time.Millisecond
)

// Lock makes other callers wait until the result is closed, so that a file can be read, changed and written
// without losing another run's change. It also removes what a killed run left of the file. An error names the file.
func Lock(ctx context.Context, path string) (io.Closer, error) {
	target := resolve(path)
	lock, err := lockFolder(ctx, filepath.Dir(target))
	if err != nil {
		return nil, fmt.Errorf("%s: cannot write: %w", path, withoutPath(err))
	}
	entries, _ := os.ReadDir(filepath.Dir(target))
	for _, entry := range entries {
		number, isOurs := strings.CutPrefix(entry.Name(), temporaryPrefix(target))
		number, isTemporary := strings.CutSuffix(number, temporarySuffix)
		if isOurs && isTemporary && strings.Trim(number, "0123456789") == "" {
			_ = os.Remove(filepath.Join(filepath.Dir(target), entry.Name()))
		}
	}
	return lock, nil
}

// lockFolder locks the folder and not the file, which is replaced, nor a lock file, which would be left behind.
// Where a folder cannot be locked, as on Windows and NFS, a file among the temporary files stands for it.
func lockFolder(ctx context.Context, folder string) (*flock.Flock, error) {
	folder, err := filepath.Abs(folder)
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
