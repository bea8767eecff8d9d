package sourcename

import (
	"os"
	"path/filepath"
	"strings"
)

// Contains reports whether a path is a folder or lies below it. Both are clean.
func Contains(folder, path string) bool {
	if Climbs(folder) || Climbs(path) || filepath.IsAbs(folder) != filepath.IsAbs(path) {
		folder, path = Absolute(folder), Absolute(path)
	}
	rest, found := strings.CutPrefix(path, folder)
	return folder == "." && !IsRemote(path) || found && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}

// Climbs reports whether a clean path starts above the working folder.
func Climbs(path string) bool {
	return path == ".." || strings.HasPrefix(path, ".."+string(filepath.Separator))
}

// Absolute returns a path on disk as an absolute one, and any other as it is.
func Absolute(path string) string {
	if resolved, err := filepath.Abs(path); err == nil && !IsRemote(path) {
		return resolved
	}
	return path
}

// FoldersAbove returns the folders that a path names above its last element, nearest first.
func FoldersAbove(path string) []string {
	var folders []string
	for folder := filepath.Dir(path); folder != path && filepath.Base(path) != ".."; folder = filepath.Dir(path) {
		folders = append(folders, folder)
		path = folder
	}
	return folders
}
