//go:build e2e

// Package e2e runs compatctl beside the real programs whose behaviour it predicts. Run it with make e2e.
package e2e

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// binary is the compatctl under test.
var binary string

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	folder, err := os.MkdirTemp("", "compatctl-e2e")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "compatctl")
	build := exec.Command("go", "build", "-tags", "kustomize_disable_go_plugin_support", "-o", binary, "../cmd/compatctl") // as make build does
	if output, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// tool returns the path of a program that .ci/e2e-tools installed, such as tool(t, "helm-3.9.0", "helm").
func tool(t testing.TB, name, program string) string {
	t.Helper()
	path := filepath.Join(cmp.Or(os.Getenv("COMPATCTL_TOOLS"), filepath.Join(os.Getenv("HOME"), ".cache", "compatctl-tools")), name, "bin", program)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; make e2e installs it", err)
	}
	return path
}

type outcome struct {
	status         int
	stdout, stderr string
}

// run runs a program with a scratch home, the system's PATH and env, whose entries win.
func run(t testing.TB, env []string, program string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append([]string{"HOME=" + t.TempDir(), "PATH=/usr/bin:/bin"}, env...), &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}
