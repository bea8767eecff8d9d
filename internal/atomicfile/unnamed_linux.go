package atomicfile

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// writeUnnamed writes a temporary file that gets its name only when it is complete, so that a kill during
// the write leaves nothing. It returns "" if that fails, as it does on some file systems.
func writeUnnamed(path string, data []byte, perm fs.FileMode) string {
	file, err := os.OpenFile(filepath.Dir(path), os.O_WRONLY|unix.O_TMPFILE, 0o600)
	if err != nil {
		return ""
	}
	defer file.Close()
	name := filepath.Join(filepath.Dir(path), temporaryPrefix(path)+strconv.FormatUint(rand.Uint64(), 10)+temporarySuffix)
	open := "/proc/self/fd/" + strconv.Itoa(int(file.Fd()))
	if fill(file, data, perm) != nil || unix.Linkat(unix.AT_FDCWD, open, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW) != nil {
		return ""
	}
	return name
}
