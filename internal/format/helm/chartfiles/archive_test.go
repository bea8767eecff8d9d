package chartfiles

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/compatctl/compatctl/internal/limits"
)

func pack(t *testing.T, headers ...tar.Header) []byte {
	t.Helper()
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for _, header := range headers {
		if err := archive.WriteHeader(&header); err != nil {
			t.Fatal(err)
		}
		if _, err := archive.Write(make([]byte, header.Size)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(archive.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func TestFoldersCountAgainstTheSharedLimit(t *testing.T) {
	data := pack(t, slices.Repeat([]tar.Header{{Name: "c/d", Typeflag: tar.TypeDir}}, 10)...)
	shared := &budget{entries: limits.ArchiveEntries - 10}
	if _, err := shared.unpack("a.tgz", data); err != nil {
		t.Fatalf("an archive that just fits: %v", err)
	}
	if _, err := shared.unpack("b.tgz", data); !errors.Is(err, limits.ErrArchiveEntries) {
		t.Errorf("the next archive: got %v, want the limit on entries", err)
	}
}

func TestAnArchiveThatDoesNotFitIsNotHeld(t *testing.T) {
	const size = 8 << 20
	data := pack(t, tar.Header{Name: "c/large", Size: size})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := (&budget{bytes: limits.ArchiveBytes - size/2}).unpack("a.tgz", data)
	runtime.ReadMemStats(&after)
	if !errors.Is(err, limits.ErrArchiveBytes) {
		t.Errorf("got %v, want the limit on bytes", err)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/2 {
		t.Errorf("the refusal allocated %d bytes", allocated)
	}
}
