// Package atomicfile replaces files so that a reader, a kill or a full disk never meets half of one.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path, or creates it with perm. An existing file keeps its permissions,
// and a symbolic link keeps pointing at it. An error names the file.
func Write(path string, data []byte, perm fs.FileMode) error {
	target := resolve(path)
	if info, err := os.Stat(target); err == nil {
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s: cannot write: not a regular file", path)
		}
		perm = info.Mode().Perm()
	}
	if err := replace(target, data, perm); err != nil {
		return fmt.Errorf("%s: cannot write: %w", path, withoutPath(err))
	}
	return nil
}

// resolve follows symbolic links, as far as they lead to a file that exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// withoutPath takes the name of a temporary file out of an error.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// A temporary file is named .NAME.DIGITS.tmp.
const temporarySuffix = ".tmp"

func temporaryPrefix(path string) string { return "." + filepath.Base(path) + "." }

func replace(path string, data []byte, perm fs.FileMode) error {
	var err error
	temporary := writeUnnamed(path, data, perm)
	if temporary == "" {
		var file *os.File
		if file, err = os.CreateTemp(filepath.Dir(path), temporaryPrefix(path)+"*"+temporarySuffix); err != nil {
			return err
		}
		temporary = file.Name()
		err = cmp.Or(fill(file, data, perm), file.Close())
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}

func fill(file *os.File, data []byte, perm fs.FileMode) error {
	if _, err := file.Write(data); err != nil {
		return err
	}
	return errors.Join(file.Chmod(perm), file.Sync())
}
