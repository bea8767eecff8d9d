package releases

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

type entry struct {
	name, text string
	mode       fs.FileMode
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := must(gzip.NewWriterLevel(&out, gzip.BestSpeed))
	must(w.Write(data))
	must(0, w.Close())
	return out.Bytes()
}

func tgz(entries ...entry) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, e := range entries {
		kind := map[fs.FileMode]byte{0: tar.TypeReg, fs.ModeDir: tar.TypeDir, fs.ModeSymlink: tar.TypeSymlink}[e.mode]
		must(0, w.WriteHeader(&tar.Header{Name: e.name, Typeflag: kind, Size: int64(len(e.text))}))
		must(w.Write([]byte(e.text)))
	}
	must(0, w.Close())
	return gzipped(out.Bytes())
}

func zipped(entries ...entry) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name}
		header.SetMode(e.mode)
		must(must(w.CreateHeader(header)).Write([]byte(e.text)))
	}
	must(0, w.Close())
	return out.Bytes()
}

var formats = map[string]func(...entry) []byte{"a.tgz": tgz, "a.tar.gz": tgz, "A.ZIP": zipped}

// contents lists a release as "name=text", and what it skips as "path: reason".
func contents(r *Release) []string {
	var lines []string
	for _, f := range r.Files {
		lines = append(lines, f.Name+"="+string(must(f.Read())))
	}
	for _, s := range r.Skipped {
		lines = append(lines, path.Base(strings.ReplaceAll(s.Path, `\`, "/"))+": "+s.Reason)
	}
	return lines
}

func wantContents(t *testing.T, r *Release, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, contents(r)); diff != "" {
		t.Error(diff)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

// wantRefusal checks that a limit is met before 500 MB have been allocated, which also bounds the work.
func wantRefusal(t *testing.T, want error, open func() error) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := open()
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, want) || used > 500e6 {
		t.Errorf("got %v after allocating %d MB, want %v", err, used/1e6, want)
	}
}

func TestUnpack(t *testing.T) {
	for name, pack := range formats {
		release := must(Unpack(name, pack(
			entry{name: "./z é.yaml", text: "old"}, entry{name: "dir/", mode: fs.ModeDir}, entry{name: `dir\b.yaml`, text: "b"},
			entry{name: "link", mode: fs.ModeSymlink}, entry{name: "empty"}, entry{name: "dir/../z é.yaml", text: "new"},
		)))
		wantContents(t, release, "dir/b.yaml=b", "empty=", "z é.yaml=new", "link: not a regular file")
		if got := release.Files[0].Path; got != name+"/dir/b.yaml" {
			t.Errorf("the path is %s", got)
		}
	}
}

func TestUnpackRefusesEntriesOutsideTheRoot(t *testing.T) {
	for name, pack := range formats {
		for _, outside := range []string{"../a", "/etc/a", "a/../../b", `..\a`, "..", `C:\a`} {
			_, err := Unpack(name, pack(entry{name: outside}))
			wantError(t, err, "lies outside its root")
		}
	}
}

func TestUnpackRefusesDamage(t *testing.T) {
	file := entry{name: "a.yaml", text: strings.Repeat("kind: Secret\n", 100)}
	wrongSum := tgz(file)
	wrongSum[len(wrongSum)-8]++
	for name, data := range map[string][]byte{
		"empty.tgz": nil, "text.tgz": []byte("text"), "text.zip": []byte("text"), "no-tar.tgz": gzipped([]byte(file.text)),
		"half.tgz": tgz(file)[:70], "half.zip": zipped(file)[:700],
		"sum.tgz": wrongSum, "sum.zip": bytes.Replace(zipped(file), []byte("Secret"), []byte("Sacred"), 1),
	} {
		_, err := Unpack(name, data)
		wantError(t, err, name+": not a readable archive")
	}
	wantContents(t, must(Unpack("padded.tgz", append(tgz(file), make([]byte, 512)...))), "a.yaml="+file.text)
}

// zeros returns a .tgz of files of these sizes in MiB. It repeats one gzip member, which is quick.
func zeros(sizes ...int) []byte {
	var archive []byte
	mebibyte := gzipped(make([]byte, 1<<20))
	for i, size := range sizes {
		var header bytes.Buffer
		must(0, tar.NewWriter(&header).WriteHeader(&tar.Header{Name: fmt.Sprint(i), Size: int64(size) << 20}))
		archive = slices.Concat(archive, gzipped(header.Bytes()), bytes.Repeat(mebibyte, size))
	}
	return archive
}

func zipClaiming(size uint64) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	must(w.CreateRaw(&zip.FileHeader{Name: "a", UncompressedSize64: size}))
	must(0, w.Close())
	return out.Bytes()
}

// zipIndex returns a .zip that is nearly all index, and as large as a file may be.
func zipIndex() []byte {
	data := zipped(entry{name: "a"})
	start, end := bytes.Index(data, []byte("PK\x01\x02")), bytes.Index(data, []byte("PK\x05\x06"))
	return slices.Concat(data[:start], bytes.Repeat(data[start:end], limits.FileBytes/(end-start)-10), data[end:])
}

func TestUnpackLimits(t *testing.T) {
	most := slices.Repeat([]entry{{name: "a"}}, limits.ArchiveEntries)
	tooMany := append(slices.Clone(most), entry{name: "b"})
	for name, test := range map[string]struct {
		data []byte
		want error
	}{
		"most.tgz":    {tgz(most...), nil},
		"most.zip":    {zipped(most...), nil},
		"entries.tgz": {tgz(tooMany...), limits.ErrArchiveEntries},
		"entries.zip": {zipped(tooMany...), limits.ErrArchiveEntries},
		"index.zip":   {zipIndex(), limits.ErrArchiveEntries},
		"file.tgz":    {zeros(65), limits.ErrFileBytes},
		"file.zip":    {zipClaiming(limits.FileBytes + 1), limits.ErrFileBytes},
		"total.tgz":   {zeros(64, 64, 64, 64, 1), limits.ErrArchiveBytes},
		"total.zip":   {zipClaiming(1 << 63), limits.ErrArchiveBytes},
		"name.tgz":    {tgz(entry{name: strings.Repeat("a", nameBytes+1)}), errNameBytes},
	} {
		t.Run(name, func(t *testing.T) {
			wantRefusal(t, test.want, func() error {
				_, err := Unpack(name, test.data)
				return err
			})
		})
	}
}

func TestUnpackGivesBackWhatWasPacked(t *testing.T) {
	seeded.Check(t, 50, func(t *rapid.T) {
		files := rapid.MapOf(rapid.StringMatching(`([a-zé ]{1,60}/){0,3}[a-z]{1,5}`), rapid.String()).Draw(t, "files")
		var entries []entry
		var want []string
		for _, name := range slices.Sorted(maps.Keys(files)) {
			entries, want = append(entries, entry{name: name, text: files[name]}), append(want, name+"="+files[name])
		}
		entries = rapid.Permutation(entries).Draw(t, "order")
		for name, pack := range formats {
			if diff := cmp.Diff(want, contents(must(Unpack(name, pack(entries...))))); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}

func FuzzUnpack(f *testing.F) {
	f.Add(tgz(entry{name: "a/b.yaml", text: "b"}))
	f.Add(zipped(entry{name: "a/b.yaml", text: "b"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, try := range []struct {
			name string
			data []byte
		}{{"a.zip", data}, {"a.tgz", data}, {"a.tgz", gzipped(data)}} {
			release, err := Unpack(try.name, try.data)
			if err != nil {
				continue
			}
			for _, file := range release.Files {
				if path.IsAbs(file.Name) || slices.Contains(strings.Split(file.Name, "/"), "..") {
					t.Errorf("%q lies outside the root", file.Name)
				}
			}
		}
	})
}
