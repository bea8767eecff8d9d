package markers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"

	"github.com/compatctl/compatctl/internal/atomicfile"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Write puts block between the markers in a file, which it creates if need be, and reports whether
// that changed it. After an error, which names the file, the file is as it was.
// Other writers wait, so that no block is lost.
func Write(path, name, block string) (changed bool, err error) {
	lock, err := atomicfile.Lock(context.Background(), path)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	data, stale, err := updated(path, name, block)
	if err != nil || !stale {
		return false, err
	}
	return true, atomicfile.Write(path, data, 0o644)
}

// Stale reports whether Write would change the file.
func Stale(path, name, block string) (bool, error) {
	_, stale, err := updated(path, name, block)
	return stale, err
}

func updated(path, name, block string) (data []byte, stale bool, err error) {
	old, err := read(path)
	if err == nil {
		data, err = replaceEncoded(old, name, block)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", path, err)
	}
	return data, !bytes.Equal(old, data), nil
}

// read treats a missing file as empty.
func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > limits.FileBytes:
		return nil, limits.ErrFileBytes
	}
	return os.ReadFile(path)
}

// replaceEncoded keeps a UTF-16 file in UTF-16.
func replaceEncoded(data []byte, name, block string) ([]byte, error) {
	text, encoding := yamldoc.DecodeText(data)
	if encoding == yamldoc.UTF8 {
		replaced, err := Replace(string(data), name, block)
		return []byte(replaced), err
	}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			wide := unicode.UTF16(order, mark)
			if same, err := wide.NewEncoder().String(text); err != nil || same != string(data) {
				continue
			}
			replaced, err := Replace(text, name, block)
			if err != nil {
				return nil, err
			}
			return wide.NewEncoder().Bytes([]byte(replaced))
		}
	}
	return nil, errors.New("not a text file")
}
