package releases

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/limits"
)

const nameBytes = 4096

var errNameBytes = limits.Error(fmt.Sprintf("an entry's name is longer than the limit of %d bytes", nameBytes))

// Unpack reads an archive in memory. The files' paths start with archivePath.
func Unpack(archivePath string, data []byte) (*Release, error) {
	u := unpacker{release: &Release{Source: archivePath}}
	read := u.readTar
	if strings.HasSuffix(strings.ToLower(archivePath), ".zip") {
		read = u.readZip
	}
	if err := read(data); err != nil {
		if _, isLimit := errors.AsType[limits.Error](err); !isLimit {
			err = fmt.Errorf("not a readable archive: %w", err)
		}
		return nil, named(archivePath, err)
	}
	// If several entries have the same name, the last one wins, as it does for tar and unzip.
	slices.Reverse(u.release.Files)
	sortFiles(u.release.Files)
	u.release.Files = slices.CompactFunc(u.release.Files, func(a, b File) bool { return a.Name == b.Name })
	return u.release, nil
}

type unpacker struct {
	release *Release
	entries int
	bytes   int64
}

func (u *unpacker) readTar(data []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	// The limit covers the headers too, with 2 KiB for each entry that is allowed.
	stream := &io.LimitedReader{R: unzipped, N: limits.ArchiveBytes + limits.ArchiveEntries*2048}
	archive := tar.NewReader(stream)
	for {
		header, err := archive.Next()
		if err == nil && header.Typeflag != tar.TypeXGlobalHeader {
			mode := header.FileInfo().Mode()
			if header.Typeflag == tar.TypeLink {
				mode |= fs.ModeSymlink
			}
			err = u.add(header.Name, mode, header.Size, func() (io.Reader, error) { return archive, nil })
		}
		switch {
		case stream.N <= 0:
			return limits.ErrArchiveBytes
		case errors.Is(err, io.EOF):
			return verifyEnd(stream)
		case err != nil:
			return err
		}
	}
}

// verifyEnd reads on to gzip's checksum. Other faults after the last entry, such as padding, harm no file.
func verifyEnd(stream io.Reader) error {
	if _, err := io.CopyN(io.Discard, stream, 1<<20); errors.Is(err, gzip.ErrChecksum) {
		return err
	}
	return nil
}

// limitedReaderAt bounds what package zip reads, since that loads the whole index before its entries can be counted.
type limitedReaderAt struct {
	io.ReaderAt

	left int64
}

func (r *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if r.left -= int64(len(p)); r.left < 0 {
		return 0, limits.ErrArchiveEntries
	}
	return r.ReaderAt.ReadAt(p, offset)
}

func (u *unpacker) readZip(data []byte) error {
	source := &limitedReaderAt{bytes.NewReader(data), limits.ArchiveEntries * 512}
	archive, err := zip.NewReader(source, int64(len(data)))
	if err != nil {
		return err
	}
	source.left = math.MaxInt64
	for _, entry := range archive.File {
		size := int64(min(entry.UncompressedSize64, limits.ArchiveBytes+1))
		if err := u.add(entry.Name, entry.Mode(), size, func() (io.Reader, error) { return entry.Open() }); err != nil {
			return err
		}
	}
	return nil
}

// add checks the limits against the declared size, before it allocates.
func (u *unpacker) add(written string, mode fs.FileMode, size int64, open func() (io.Reader, error)) error {
	name := path.Clean(strings.ReplaceAll(written, `\`, "/"))
	shown := u.release.Source + "/" + name
	u.entries++
	u.bytes += min(size, limits.ArchiveBytes+1)
	switch {
	case u.entries > limits.ArchiveEntries:
		return limits.ErrArchiveEntries
	case u.bytes > limits.ArchiveBytes:
		return limits.ErrArchiveBytes
	case len(written) > nameBytes:
		return errNameBytes
	case path.IsAbs(name) || name == ".." || strings.HasPrefix(name, "../") || strings.Index(name, ":/") == 1:
		return fmt.Errorf("the entry %q lies outside its root", written)
	case size > limits.FileBytes:
		return fmt.Errorf("%s: %w", name, limits.ErrFileBytes)
	case mode.IsDir():
		return nil
	case !mode.IsRegular():
		u.release.Skipped = append(u.release.Skipped, Skipped{shown, "not a regular file"})
		return nil
	}
	content, err := open()
	if err != nil {
		return err
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(content, data); err != nil {
		return fmt.Errorf("%s is cut short or damaged", name)
	}
	if _, err := content.Read(make([]byte, 1)); !errors.Is(err, io.EOF) { // zip compares its checksum at the end
		return fmt.Errorf("%s is damaged", name)
	}
	u.release.Files = append(u.release.Files, NewFile(shown, name, data))
	return nil
}
