// Package scaffold writes a project's first compatctl.yaml from what it finds.
package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Project is what was found. Any field may be empty.
type Project struct {
	Artifacts  string
	Repository string
	Release    matrix.Version
	Report     *result.Report // of a gate over the release
}

// Find looks at the release files or the history at source, or for an empty source, where builds usually leave them.
// version overrides that of the files.
func Find(ctx context.Context, opener *releases.Opener, source string, version matrix.Version) (*Project, error) {
	p := &Project{Repository: gitHubRemote(ctx)}
	if source == "" || filepath.Clean(source) == "." {
		for _, candidate := range usualPlaces() {
			found := *p
			if err := found.look(ctx, opener, candidate, version); err == nil {
				return &found, nil
			} else if !errors.Is(err, engine.ErrNothingToCheck) {
				return nil, err
			}
		}
	}
	if source == "" {
		if entries, _ := history.List(ctx, opener, "."); len(entries) == 0 || !entries[0].Listed { // an error only means that this folder is no history
			return p, nil
		}
		source = "."
	}
	return p, p.look(ctx, opener, source, version)
}

func usualPlaces() []string {
	patterns := []string{"out", "_out", "dist", "_dist", "_artifacts", "release", "releases"}
	for _, each := range format.All {
		patterns = append(patterns, each.About().UsualPlaces...)
	}
	var places []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(filepath.FromSlash(pattern)) // the patterns are well-formed
		for _, match := range matches {
			if artifact.HasManifestExtension(match) {
				match = filepath.Dir(match)
			}
			if info, err := os.Stat(match); err == nil && info.IsDir() {
				places = append(places, match)
			}
		}
	}
	return places
}

func (p *Project) look(ctx context.Context, opener *releases.Opener, source string, version matrix.Version) error {
	entries, err := history.List(ctx, opener, source)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		return fmt.Errorf("%s: it has no releases", source)
	}
	newest := entries[len(entries)-1]
	switch {
	case newest.Listed:
		p.Repository = source
	case !sourcename.IsRemote(source) && source != "-":
		p.Artifacts = source
	}
	release, err := newest.Open(ctx)
	if err != nil {
		return err
	}
	request := engine.Request{Sources: []*releases.Release{release}, Version: version, Opener: opener}
	run, err := engine.Load(ctx, request)
	if err != nil {
		return err
	}
	if about, _ := format.Main(run.Set); !newest.Listed && about.OwnVersion {
		p.Repository = "" // the remote's tags are seldom its versions
	}
	p.Release = cmp.Or(run.Set.Version, newestSeries(run.Set))
	if !p.Release.IsZero() {
		request.Gate, request.Version = true, p.Release
	}
	p.Report, err = engine.Evaluate(ctx, request)
	return err
}

// newestSeries returns the first release of the highest series in a provider's metadata, which is the one being built.
func newestSeries(set *artifact.Set) matrix.Version {
	var versions []matrix.Version
	for _, provider := range capi.Providers(set) {
		for _, series := range provider.Series {
			if v, err := matrix.ParseVersion(fmt.Sprintf("v%d.%d.0", series.Major, series.Minor)); err == nil {
				versions = append(versions, v)
			}
		}
	}
	return slices.MaxFunc(append(versions, matrix.Version{}), matrix.Version.Compare)
}

var gitHubURL = regexp.MustCompile(`[@/]github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?\s*$`)

// gitHubRemote prefers upstream, since in a fork's clone that is where the releases are.
func gitHubRemote(ctx context.Context) string {
	for _, remote := range []string{"upstream", "origin"} {
		url, _ := exec.CommandContext(ctx, "git", "config", "--get", "remote."+remote+".url").Output() // there may be no Git
		if parts := gitHubURL.FindSubmatch(url); parts != nil {
			return "github:" + string(parts[1])
		}
	}
	return ""
}
