package chartfiles

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/releases"
)

// packagedChart returns the chart in an archive, or why there is none. An archive that is broken or too large
// is an error only if it is named as helm package names one.
func packagedChart(file releases.File, shared *budget) (tree *Tree, whyNot string, err error) {
	data, err := file.Read()
	if _, tooLarge := errors.AsType[limits.Error](err); err != nil && !tooLarge {
		return nil, "", err
	}
	if err == nil {
		tree, err = shared.unpack(file.Path, data)
	}
	switch {
	case err != nil && versionedArchive.MatchString(file.Name):
		return nil, "", err
	case err != nil:
		return nil, strings.TrimPrefix(err.Error(), file.Path+": "), nil
	case !tree.isChart():
		return nil, "an archive that is not a chart", nil
	}
	return tree, "", nil
}

var (
	versionedArchive = regexp.MustCompile(`\d\.\d+\.\d[^/]*$`)
	platformName     = regexp.MustCompile(`(?i)(linux|darwin|macos|windows)[-_.](amd|arm|aarch|x86|x64|386|ppc|s390)`)
)

// mayBePackagedChart passes over the programs that are attached to a release, which are large and may have to be downloaded.
func mayBePackagedChart(name string) bool {
	name = path.Base(name)
	return strings.EqualFold(path.Ext(name), ".tgz") && name[0] != '.' && !platformName.MatchString(name)
}

// budget makes the archives inside one another share the limits of one.
type budget struct {
	entries int
	bytes   int64
}

func (b *budget) spend(path string, entries int, size int64) error {
	b.entries += entries
	b.bytes += size
	switch {
	case b.entries > limits.ArchiveEntries:
		return fmt.Errorf("%s: with the rest of its chart it %w", path, limits.ErrArchiveEntries)
	case b.bytes > limits.ArchiveBytes:
		return fmt.Errorf("%s: with the rest of its chart it %w", path, limits.ErrArchiveBytes)
	}
	return nil
}

// spendOnFiles counts an archive that was unpacked before it came here.
func (b *budget) spendOnFiles(files []releases.File) error {
	for _, f := range files {
		data, err := f.Read()
		if err == nil {
			err = b.spend(f.Path, 1, int64(len(data)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// spendOnArchive counts an archive without keeping any of it, so that one which does not fit takes no memory.
// Folders and headers count too, since they take time. It leaves a damaged archive to releases.Unpack.
func (b *budget) spendOnArchive(path string, data []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	stream := &io.LimitedReader{R: unzipped, N: limits.ArchiveBytes + 1}
	for archive := tar.NewReader(stream); err == nil; {
		left, entries, size := stream.N, 0, int64(0)
		if _, err = archive.Next(); err == nil {
			entries = 1
			size, err = io.Copy(io.Discard, io.LimitReader(archive, limits.ArchiveBytes+1))
		}
		if err := b.spend(path, entries, max(left-stream.N, size)); err != nil { // a sparse file is larger than its bytes
			return err
		}
	}
	return nil
}

// unpack reads a packaged chart. Helm drops the first folder of each name, whatever it is called.
func (b *budget) unpack(path string, data []byte) (*Tree, error) {
	if err := b.spendOnArchive(path, data); err != nil {
		return nil, err
	}
	archive, err := releases.Unpack(path, data)
	if err != nil {
		return nil, err
	}
	tree := &Tree{Path: path, packaged: true, budget: b}
	for _, f := range archive.Files {
		_, f.Name, _ = strings.Cut(f.Name, "/")
		if f.Name == Metadata {
			tree.Path = filepath.Dir(f.Path)
		}
		tree.Files = append(tree.Files, f)
	}
	return tree, nil
}
