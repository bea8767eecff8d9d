//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func inCheckout(t *testing.T, env []string, command ...string) {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = "..", append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
}

func TestPackagesRunTheMainJobOutsideTheCheckout(t *testing.T) {
	dist, unpacked, installed := t.TempDir(), t.TempDir(), t.TempDir()
	inCheckout(t, nil, "make", "dist", "DIST="+dist, "VERSION=v9.8.7")
	archives, _ := filepath.Glob(filepath.Join(dist, "compatctl_9.8.7_*.tar.gz"))
	if len(archives) != 1 {
		t.Fatalf("make dist left %v", archives)
	}
	inCheckout(t, nil, "tar", "-xzf", archives[0], "-C", unpacked)
	inCheckout(t, []string{"GOBIN=" + installed}, "go", "install", "./cmd/compatctl")

	t.Chdir(filepath.Join(unpacked, "examples", "infrastructure-wren"))
	for _, folder := range []string{unpacked, installed} {
		got := run(t, nil, filepath.Join(folder, "compatctl"), "gate", "v0.4.2", "--previous", "v0.4.1")
		if got.status != 1 || !strings.Contains(got.stdout, "[subst-default]") {
			t.Errorf("%s: %+v", folder, got)
		}
	}
	if got := run(t, nil, filepath.Join(unpacked, "compatctl"), "version"); !strings.Contains(got.stdout, "v9.8.7") {
		t.Errorf("the archive's binary is not stamped: %+v", got)
	}
}
