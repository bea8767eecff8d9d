package record

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
	"github.com/compatctl/compatctl/matrix"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func version(text string) matrix.Version { return must(matrix.ParseVersion(text)) }
func set(text string) matrix.Set         { return must(matrix.ParseSet(text)) }
func sum(n int) string                   { return fmt.Sprintf("%064x", n) }

// frozen is a file that projects have published. It must never be edited to make a test pass.
func frozen() []byte { return must(os.ReadFile("testdata/compatibility-v1.yaml")) }

var versionsByText = cmp.Comparer(func(a, b matrix.Version) bool { return a == b })

func TestVersionOneRecordOpensWhole(t *testing.T) {
	want := &Record{Releases: []Release{
		{
			Version: version("v0.4.1"), Contract: "v1alpha3", Waived: []string{"subst-default"},
			Clients: []Client{
				{"clusterctl", set(">=0.3.7 <0.4.0"), set(">=0.3.0 <0.4.0"), []Bound{
					{set("<0.3.7"), "subst-default", "infrastructure-components.yaml", 57, "leaves ${POOLS:=false} unexpanded"},
					{set(">=0.4.0"), "contract-unsupported", "", 0, "is not made for the contract v1alpha3"},
				}},
				{Name: "kubernetes", Compatible: set(">=1.16.0")},
			},
			Files: []File{{"cluster template.yaml", sum(1)}, {"infrastructure-components.yaml", sum(255)}},
		},
		{Version: version("v0.4.2"), Withdrawn: "The controller does not start."},
		{Version: version("0.5.0-rc.1"), Withdrawn: `It has "debug" images.`, Clients: []Client{{Name: "wrenctl"}}, Files: []File{{"metadata.yaml", sum(2)}}},
	}}
	got := must(Parse(FileName, frozen()))
	if diff := cmp.Diff(want, got, versionsByText); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(string(frozen()), string(got.Bytes())); diff != "" {
		t.Errorf("writing it again changes it:\n%s", diff)
	}
}

func TestVersionTwoRecordOpensWhole(t *testing.T) {
	data := must(os.ReadFile("testdata/compatibility-v2.yaml")) // frozen too
	got := must(Parse(FileName, data))
	want := matrix.Prerequisites{UpgradeFrom: version("v0.8.0"), Components: []matrix.Requirement{
		{Client: "cluster-api", Versions: set(">=1.8.0 <1.11.0")}, {Client: "ipam-in-cluster", Versions: set(">=1.1.0")},
	}}
	if diff := cmp.Diff(want, got.Releases[0].Prerequisites, versionsByText); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(string(data), string(got.Bytes())); diff != "" {
		t.Errorf("writing it again changes it:\n%s", diff)
	}
}

func TestDamageIsRefused(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{"version: 1", "version: 3", "2:10: the file has format version 3"},
		{"release: v0.4.2", "release: 0.4.1", "0.4.1 is recorded twice"},
		{"compatible: none", "compatiblee: none", "did you mean compatible?"},
		{`">=1.16.0"`, "!= 1.16.0", "put the value in quotes"},
		{`">=1.16.0"`, "recent", `"recent" is neither a version`},
		{"00ff", "00", "64 hexadecimal digits"},
		{"line: 57", "line: -1", "a line is a number"},
		{`withdrawn: "The controller does not start."`, "withdrawn:", `"withdrawn" has no value`},
		{"  - release: v0.4.2", "<<<<<<< HEAD\n  - release: v0.4.2", "26:1: a merge conflict"},
	} {
		_, err := Parse(FileName, bytes.Replace(frozen(), []byte(c.old), []byte(c.with), 1))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.with, err, c.want)
		}
	}
}

func TestARowThatIsCutShortIsRefused(t *testing.T) {
	data := frozen()
	for end := range bytes.Index(data, []byte("0001\n")) {
		if _, err := Parse(FileName, data[:end]); err == nil {
			t.Fatalf("accepted %q", data[:end])
		}
	}
}

func TestAnyRecordReadsBackTheSameInAnyOrder(t *testing.T) {
	name := rapid.OneOf(rapid.StringN(1, 20, -1), rapid.SampledFrom([]string{"no", "1.10", "<<", "---", "a: b", "null", "é #x"}))
	seeded.Check(t, 300, func(t *rapid.T) {
		var rows []Release
		for _, v := range rapid.SliceOfDistinct(rapid.StringMatching(`v[01]\.(9|10)\.0(-rc\.[12]|-fix|\+b)?`), rapid.ID).Draw(t, "versions") {
			rows = append(rows, Release{
				Version: version(v), Withdrawn: strings.Join(strings.Fields(name.Draw(t, "reason")), " "), Files: []File{{name.Draw(t, "file"), sum(7)}},
				Clients: []Client{{Name: "on", Compatible: set(rapid.SampledFrom([]string{"*", "none", "1.10", "!=1.2.3", "<1.0 || 2.x"}).Draw(t, "set"))}},
			})
		}
		var one, other Record
		for i, row := range rapid.Permutation(rows).Draw(t, "order") {
			one.Put(rows[i])
			other.Put(row)
		}
		read, err := Parse(FileName, other.Bytes())
		if err != nil {
			t.Fatalf("%v\n%s", err, other.Bytes())
		}
		if diff := cmp.Diff(&one, read, versionsByText); diff != "" || len(read.Releases) != len(rows) {
			t.Fatalf("%d of %d rows\n%s", len(read.Releases), len(rows), diff)
		}
	})
}

func TestUpdatesAtOnceLoseNoRowAndLeaveNoOtherFile(t *testing.T) {
	const writers = 16
	folder := t.TempDir()
	path := filepath.Join(folder, FileName)
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			row := Release{Version: version(fmt.Sprintf("v1.0.%d", i)), Withdrawn: "Broken."}
			if err := Update(t.Context(), path, func(r *Record) { r.Put(row) }); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if rows, files := len(must(Read(path)).Releases), must(os.ReadDir(folder)); rows != writers || len(files) != 1 {
		t.Errorf("%d rows, and the files %v", rows, files)
	}
}

func FuzzRecord(f *testing.F) {
	f.Add(frozen())
	f.Fuzz(func(t *testing.T, data []byte) {
		record, err := Parse(FileName, data)
		if err != nil {
			return
		}
		again, err := Parse(FileName, record.Bytes())
		if err != nil || !bytes.Equal(again.Bytes(), record.Bytes()) {
			t.Fatalf("what was read does not write stably: %v\n%s", err, record.Bytes())
		}
	})
}
