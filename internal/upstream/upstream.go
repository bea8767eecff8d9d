// Package upstream gets the sources of the clients as Go modules. Only the data generators use it.
package upstream

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

// Modules is where modules come from.
type Modules interface {
	// Releases returns the final releases of a module, lowest first.
	Releases(ctx context.Context, module string) ([]matrix.Version, error)
	// Source returns the folder that holds one of them.
	Source(ctx context.Context, module string, v matrix.Version) (string, error)
}

// GoCommand gets modules through the go command, with its proxy, its checksums and its cache.
type GoCommand struct{}

// run runs outside any module, so that no go.mod or go.sum changes.
func (GoCommand) run(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = os.TempDir()
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN=local", "GOWORK=off")
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("go %s: %w: %s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return output, err
}

// Releases implements Modules.
func (g GoCommand) Releases(ctx context.Context, module string) ([]matrix.Version, error) {
	output, err := g.run(ctx, "list", "-m", "-versions", module)
	if err != nil {
		return nil, err
	}
	var releases []matrix.Version
	for _, word := range strings.Fields(string(output)) {
		if v, err := matrix.ParseVersion(word); err == nil && !strings.ContainsAny(word, "-+") {
			releases = append(releases, v)
		}
	}
	slices.SortFunc(releases, matrix.Version.Compare)
	return releases, nil
}

// Source implements Modules. A module that needs a newer Go is downloaded all the same, and can be read.
func (g GoCommand) Source(ctx context.Context, module string, v matrix.Version) (string, error) {
	name := module + "@" + v.String()
	output, downloadErr := g.run(ctx, "mod", "download", "-json", name)
	var result struct{ Dir, Error string }
	if json.Unmarshal(output, &result) == nil && result.Dir != "" {
		return result.Dir, nil
	}
	cache, err := g.run(ctx, "env", "GOMODCACHE")
	if err != nil {
		return "", err
	}
	folder := filepath.Join(string(bytes.TrimSpace(cache)), filepath.FromSlash(name))
	if _, err := os.Stat(filepath.Join(folder, "go.mod")); err != nil {
		return "", fmt.Errorf("downloading %s: %s%w", name, result.Error, cmp.Or(downloadErr, err))
	}
	return folder, nil
}

// NewestOfEachSeries returns the last release of each minor version. releases must be sorted.
func NewestOfEachSeries(releases []matrix.Version) []matrix.Version {
	var newest []matrix.Version
	for i, v := range releases {
		if i+1 == len(releases) || !releases[i+1].SameSeries(v) {
			newest = append(newest, v)
		}
	}
	return newest
}
