//go:build unix

package clusterctl

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

func saveProgram(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// The clients that know no variable against the update check skip it if version.yaml is less than a day old.
func TestScratchHomeHoldsFreshUpdateCheck(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	program := saveProgram(t, filepath.Join(t.TempDir(), "clusterctl"), "#!/bin/sh\necho \"Home: $HOME\"\ncat \"$HOME/.cluster-api/version.yaml\"\n")
	output, err := askVersion(t.Context(), program, true)
	if err != nil {
		t.Fatal(err)
	}
	state, err := yamldoc.Parse(output)
	if err != nil || state.Fault != nil {
		t.Fatalf("not YAML: %s", output)
	}
	checked, err := time.Parse(time.RFC3339, state.Root.Text("LastCheck"))
	if err != nil || time.Since(checked).Abs() > 24*time.Hour || semantic(state.Root.Text("LatestRelease", "Version")) == nil {
		t.Errorf("clusterctl would not take this for a recent check:\n%s", output)
	}
	if home := state.Root.Text("Home"); exists(home) {
		t.Errorf("%s is the user's home, or was left behind", home)
	}
}

func TestWrapperKeepsItsHome(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	program := saveProgram(t, filepath.Join(t.TempDir(), "clusterctl"), "#!/bin/sh\necho \"$CLUSTERCTL_DISABLE_VERSIONCHECK $HOME\"\n")
	if got, err := VersionOutput(t.Context(), program); strings.TrimSpace(got) != "true "+home || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

// The binaries are only read.
func TestIsOwnBinary(t *testing.T) {
	for module, want := range map[string]bool{"sigs.k8s.io/cluster-api/cmd/clusterctl": true, "example.com/cmd/shim": false} {
		folder := t.TempDir()
		saveProgram(t, filepath.Join(folder, "go.mod"), "module "+module+"\n")
		saveProgram(t, filepath.Join(folder, "main.go"), "package main\n\nfunc main() {}\n")
		if output, err := exec.CommandContext(t.Context(), "go", "build", "-C", folder, "-buildvcs=false", "-o", "built").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		if got := isOwnBinary(filepath.Join(folder, "built")); got != want {
			t.Errorf("%s: got %t", module, got)
		}
	}
}
