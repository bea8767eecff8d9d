//go:build !linux

package atomicfile

import "io/fs"

// writeUnnamed returns "": only Linux has files without a name.
func writeUnnamed(string, []byte, fs.FileMode) string { return "" }
