package releases

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/limits"
)

// inTree makes a scratch folder the current one, with files that hold their own name, and links written as "link -> target".
func inTree(t *testing.T, entries ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, " -> ")
		must(0, os.MkdirAll(filepath.Dir(name), 0o755))
		if !isLink {
			must(0, os.WriteFile(name, []byte(filepath.Base(name)), 0o644))
		} else if err := os.Symlink(target, name); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
}

func open(t *testing.T, source string) (*Release, error) {
	t.Helper()
	return new(Opener).Open(t.Context(), source)
}

func TestOpenFolder(t *testing.T) {
	inTree(t, "v1.2.3/z", "v1.2.3/sub é/a", "v1.2.3/.git/config", "v1.2.3/.helmignore")
	release := must(open(t, "v1.2.3/"))
	wantContents(t, release, ".helmignore=.helmignore", "sub é/a=a", "z=z", ".git: a hidden folder")
	if release.Version.String() != "v1.2.3" || release.Single || release.Files[2].Path != filepath.Join("v1.2.3", "z") {
		t.Errorf("got %+v", release)
	}
}

func TestOpenFollowsLinksOnce(t *testing.T) {
	inTree(t, "out/v1/a", "out/latest -> v1", "elsewhere/b", "out/more -> ../elsewhere", "out/c -> v1/a")
	wantContents(t, must(open(t, "out")), "c=a", "more/b=b", "v1/a=a", "latest: the same folder as "+filepath.Join("out", "v1"))
}

func TestOpenRefusesLinkLoops(t *testing.T) {
	inTree(t, "up/sub/back -> ..", "pair/a/b -> ../b", "pair/b/a -> ../a")
	for _, folder := range []string{"up", "pair"} {
		if _, err := open(t, folder); !errors.Is(err, errLinkLoop) {
			t.Errorf("%s: %v", folder, err)
		}
	}
}

func TestABrokenLinkFailsOnlyWhenRead(t *testing.T) {
	inTree(t, "out/gone -> nowhere", "out/self -> self")
	files := must(open(t, "out")).Files
	if len(files) != 2 {
		t.Fatal(files)
	}
	for _, file := range files {
		_, err := file.Read()
		wantError(t, err, file.Path+": ")
	}
}

func TestOpenFileArchiveAndStdin(t *testing.T) {
	inTree(t, "v1.2/a.yaml")
	must(0, os.WriteFile("r.TGZ", tgz(entry{name: "b", text: "packed"}), 0o644))
	opener := Opener{Stdin: strings.NewReader("piped")}
	for source, want := range map[string]string{"v1.2/a.yaml": "a.yaml=a.yaml", "r.TGZ": "b=packed", "-": "<stdin>=piped"} {
		release := must(opener.Open(t.Context(), source))
		wantContents(t, release, want)
		if release.Single == (source == "r.TGZ") || release.Version.IsZero() == (source == "v1.2/a.yaml") {
			t.Errorf("got %+v", release)
		}
	}
}

func TestOpenErrors(t *testing.T) {
	inTree(t, "out/a")
	if _, err := open(t, "absent"); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "absent: ") {
		t.Error(err)
	}
	_, err := open(t, "")
	wantError(t, err, "the path is empty")
	_, err = File{Path: "a"}.Read()
	wantError(t, err, "NewFile")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := new(Opener).Open(ctx, "out"); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestFileLimit(t *testing.T) {
	inTree(t, "out/big")
	must(0, os.Truncate("out/big", limits.FileBytes+1))
	release := must(open(t, "out")) // a large file is no fault until it is read
	wantRefusal(t, limits.ErrFileBytes, func() error {
		_, err := release.Files[0].Read()
		return err
	})
	wantRefusal(t, limits.ErrFileBytes, func() error {
		_, err := (&Opener{Stdin: endless{}}).Open(t.Context(), "-")
		return err
	})
}
