package helm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/Masterminds/semver/v3"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/chartfiles"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/helmhome"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/redact"
	"github.com/compatctl/compatctl/releases"
)

// ErrOffline is the cause when a dependency would have to be downloaded, and the run touches no network.
var ErrOffline = errors.New("not in charts/ nor in the cache, and the run is offline")

var errNoRepository = errors.New("it is not in charts/")

// resolver adds to a chart in memory what "helm dependency build" would put into its charts/.
type resolver struct {
	load       *artifact.Load
	unresolved map[string]error // by a dependency's name, why it is missing
	opened     int
}

// resolveDependencies returns why some dependencies stay missing. A chart that is being installed gets none,
// since Helm refuses it as it is.
func resolveDependencies(ctx context.Context, load *artifact.Load, tree *chartfiles.Tree) map[string]error {
	if user := artifact.Setting[UserValues](load.Set); load.NamesOnly || user.Complete || user.Incomplete {
		return nil
	}
	r := &resolver{load: load, unresolved: map[string]error{}}
	r.complete(ctx, tree, nil)
	return r.unresolved
}

// declared is an entry of dependencies, in Chart.yaml or in Chart.lock.
type declared struct{ name, version, repository string }

// complete resolves the dependencies of a chart's folder. above holds the folders that lead to it.
func (r *resolver) complete(ctx context.Context, tree *chartfiles.Tree, above []string) {
	if tree.IsPackaged() {
		return // Helm takes an archive as it is
	}
	vendored := map[string]bool{"": true}
	for _, subchart := range tree.Subcharts {
		vendored[nameOfTree(subchart)] = true
	}
	locked := declaredIn(tree, "requirements.lock", "Chart.lock")
	var done []declared
	for _, d := range declaredIn(tree, "requirements.yaml", chartfiles.Metadata) {
		if i := slices.IndexFunc(locked, d.isLockedAs); i >= 0 {
			d.version = locked[i].version
		}
		if vendored[d.name] || slices.Contains(done, d) { // a chart may have several aliases
			continue
		}
		done = append(done, d)
		subchart, err := r.open(ctx, tree, d, append(above, filepath.Clean(tree.Path)))
		if err != nil {
			r.unresolved[d.name] = err
			continue
		}
		subchart.Mount = "charts/" + d.name
		tree.Subcharts = append(tree.Subcharts, subchart)
	}
}

// declaredIn returns the dependencies in the first of some files that has any.
func declaredIn(tree *chartfiles.Tree, names ...string) []declared {
	var list *yamldoc.Node
	for _, name := range names {
		if i := slices.IndexFunc(tree.Files, func(f releases.File) bool { return f.Name == name }); i >= 0 && list == nil {
			list = ChartField(parseLeniently(tree.Files[i]), "dependencies")
		}
	}
	var all []declared
	for _, n := range list.Items() {
		all = append(all, declared{ChartField(n, "name").Text(), ChartField(n, "version").Text(), ChartField(n, "repository").Text()})
	}
	return all
}

// isLockedAs passes over a lock that is out of date, which "helm dependency update" would replace.
func (d declared) isLockedAs(lock declared) bool {
	isSamePlace := strings.TrimSuffix(lock.repository, "/") == strings.TrimSuffix(d.repository, "/") || aliasIn(d.repository) != ""
	return lock.name == d.name && isSamePlace && d.allows(lock.version) && !strings.HasPrefix(d.repository, "file://")
}

func (d declared) allows(version string) bool {
	constraint, constraintErr := semver.NewConstraint(d.version)
	parsed, versionErr := semver.NewVersion(version)
	return d.version == "" || constraintErr == nil && versionErr == nil && constraint.Check(parsed)
}

func (r *resolver) open(ctx context.Context, parent *chartfiles.Tree, d declared, above []string) (*chartfiles.Tree, error) {
	source, err := r.sourceOf(parent, d)
	r.opened++
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(above, source):
		return nil, errors.New("the chart depends on itself")
	case r.opened > mostDependencies:
		return nil, fmt.Errorf("the chart has more than the limit of %d dependencies", mostDependencies)
	}
	release, err := r.load.Open(ctx, source)
	if err != nil {
		return nil, whyNotOpened(err)
	}
	found, _, err := chartfiles.Find(ctx, r.load.Open, release)
	if err != nil {
		return nil, err
	}
	if len(found) != 1 || nameOfTree(found[0]) != d.name {
		return nil, fmt.Errorf("%s is not the chart %s", release.Source, d.name)
	}
	tree := found[0]
	if len(release.Outside) > 0 {
		return nil, fmt.Errorf("%s has files outside the repository", release.Source)
	}
	if version := ChartField(parseLeniently(tree.Metadata()), "version").Text(); !d.allows(version) {
		return nil, fmt.Errorf("%s has the version %s, which is not %s", release.Source, version, d.version)
	}
	if err := tree.Load(); err != nil {
		return nil, err
	}
	tree.CI = nil // they are for the chart by itself
	r.complete(ctx, tree, above)
	return tree, nil
}

func whyNotOpened(err error) error {
	switch {
	case errors.Is(err, fetch.ErrOffline):
		return ErrOffline
	case errors.Is(err, fs.ErrNotExist):
		return err
	case errors.Is(err, syscall.ENOTDIR):
		return errors.New("it is not in charts/, and a file:// folder cannot be reached from inside an archive")
	}
	first, _, _ := strings.Cut(redact.URLs(err.Error()), "\n")
	return errors.New("it could not be downloaded: " + first)
}

// sourceOf takes only what Helm does. Any other scheme would let a chart choose what else is read with the user's tokens.
func (r *resolver) sourceOf(parent *chartfiles.Tree, d declared) (string, error) {
	if folder, isLocal := strings.CutPrefix(d.repository, "file://"); isLocal {
		return localSource(parent.Path, folder)
	}
	repository, err := withoutAlias(d.repository)
	if err != nil {
		return "", err
	}
	place := strings.TrimSuffix(repository, "/") + "/" + d.name
	switch {
	case repository == "" || r.load.Opener == nil || strings.ContainsAny(d.name+d.version, "/@:?#"):
		return "", errNoRepository
	case strings.HasPrefix(repository, sourcename.OCI):
		return strings.TrimSuffix(place+":"+d.version, ":"), nil
	case strings.HasPrefix(repository, "https://"), strings.HasPrefix(repository, "http://"):
		return strings.TrimSuffix(sourcename.Helm+place+"@"+d.version, "@"), nil
	}
	return "", errors.New("it is not in charts/, and its repository needs a plugin of Helm")
}

// localSource keeps a file:// dependency in its chart's repository, since a report may quote its files.
func localSource(chart, folder string) (string, error) {
	source := sourcename.Join(chart, folder)
	root := sourcename.Root(chart)
	isInside := sourcename.Scheme(source) == sourcename.Scheme(chart) && !filepath.IsAbs(folder)
	if root != "" && sourcename.IsRemote(root) {
		isInside = isInside && strings.HasPrefix(filepath.ToSlash(source), root)
	} else if root != "" {
		absoluteRoot, _ := filepath.Abs(root) // Root has done so already
		absolute, _ := filepath.Abs(source)
		relative, err := filepath.Rel(absoluteRoot, absolute)
		isInside = isInside && err == nil && filepath.IsLocal(relative)
	}
	if !isInside {
		return "", errors.New("it is not in charts/, and its folder lies outside the repository")
	}
	return source, nil
}

// aliasIn returns the NAME of @NAME or alias:NAME, or "".
func aliasIn(repository string) string {
	for _, prefix := range []string{"@", "alias:"} {
		if name, isAlias := strings.CutPrefix(repository, prefix); isAlias {
			return name
		}
	}
	return ""
}

func withoutAlias(repository string) (string, error) {
	name := aliasIn(repository)
	if name == "" {
		return repository, nil
	}
	added, err := helmhome.Repositories()
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(added, func(each helmhome.Repository) bool { return each.Name == name }); i >= 0 {
		return added[i].URL, nil
	}
	return "", fmt.Errorf("it is not in charts/, and no repository named %s was added with helm repo add", name)
}

// WhyMissing says why one of MissingDependencies could not be resolved.
func (c *Chart) WhyMissing(d Dependency) error {
	if err := c.unresolved[d.Name]; err != nil {
		return err
	}
	return errNoRepository
}
