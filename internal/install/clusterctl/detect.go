package clusterctl

import (
	"context"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/compatctl/compatctl/internal/install/process"
)

// VersionOutput returns what a clusterctl prints as its version, keeping it from looking for an update where that is possible.
func VersionOutput(ctx context.Context, program string) (string, error) {
	// A wrapper, such as a version manager's shim, needs the real home.
	return askVersion(ctx, program, isOwnBinary(program))
}

func askVersion(ctx context.Context, program string, inScratchHome bool) (string, error) {
	env := []string{"CLUSTERCTL_DISABLE_VERSIONCHECK=true"}
	if inScratchHome {
		if home, err := os.MkdirTemp("", "compatctl-home"); err == nil {
			defer os.RemoveAll(home)
			if fakeUpdateCheck(home) == nil {
				env = append(env, "HOME="+home, "USERPROFILE="+home, "XDG_CONFIG_HOME="+home)
			}
		}
	}
	return process.Output(ctx, env, program, "version")
}

func isOwnBinary(program string) bool {
	path, err := exec.LookPath(program)
	if err != nil {
		return false
	}
	info, err := buildinfo.ReadFile(path)
	return err == nil && strings.HasSuffix(info.Path, "/cmd/clusterctl")
}

// fakeUpdateCheck records a recent update check in home, for clusterctl versions that have no variable to turn the check off.
func fakeUpdateCheck(home string) error {
	folder := filepath.Join(home, ".cluster-api")
	if err := os.Mkdir(folder, 0o700); err != nil {
		return err
	}
	state := fmt.Sprintf("LastCheck: %q\nLatestRelease: {Version: v0.0.0}\n", time.Now().UTC().Format(time.RFC3339))
	return os.WriteFile(filepath.Join(folder, "version.yaml"), []byte(state), 0o600)
}
