// Package atomicfile replaces files so that a reader, a kill or a full disk never meets half of one.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path, or creates it with perm. An existing file keeps its permissions,
// and a symbolic link keeps pointing at it. An error names the file.
func Write(path string, data []byte, perm fs.FileMode) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	if info, err := os.Stat(target); err == nil {
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s: cannot write: not a regular file", path)
		}
		perm = info.Mode().Perm()
	}
	err := replace(target, data, perm)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // without the temporary file's name
	}
	if err != nil {
		return fmt.Errorf("%s: cannot write: %w", path, err)
	}
	return nil
}

func replace(path string, data []byte, perm fs.FileMode) (err error) {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = file.Close()
			_ = os.Remove(file.Name())
		}
	}()
	if _, err := file.Write(data); err != nil {
		return err
	}
	if err := errors.Join(file.Chmod(perm), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
