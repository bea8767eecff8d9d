package plan

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/matrix"
)

// upgradeSteps returns the step for an upgrade from this source, after one that applies the CRDs which it needs.
func (s *chartSource) upgradeSteps(p *planner, u chartUpgrade, crdFiles []crdFile) []Step {
	step := s.upgradeStep(p, u.release, u.from, u.to)
	if len(crdFiles) == 0 || u.Flux != nil && u.Flux.CreatesCRDs {
		return []Step{step}
	}
	return []Step{s.crdStep(p, u, crdFiles), step}
}

// upgradeStep returns the step that upgrades a release to a version from this source.
func (s *chartSource) upgradeStep(p *planner, r *release, from, to matrix.Version) Step {
	step := Step{Kind: Change, Title: fmt.Sprintf("Upgrade %s from %s %s to %s", r.Title(), r.chart, from.Text(), to.Text())}
	if from.Key() == to.Key() {
		step.Title = fmt.Sprintf("Upgrade %s to the chart that it has, %s %s", r.Title(), r.chart, to.Text())
		step.Advice = []string{"The chart renders other objects now than when it was installed."}
	}
	if r.Argo != nil {
		return p.argoUpgradeStep(step, r, to)
	}
	if r.Flux != nil {
		return p.fluxUpgradeStep(step, r, from, to)
	}
	// Without a flag for values, Helm keeps those that the user gave, and takes the new chart's defaults.
	words := append([]string{"helm", "upgrade", r.Name}, s.reference(r.chart, to)...)
	step.Commands = append(s.refresh(), p.helmCommand(r, words...))
	return step
}

// refresh returns the commands after which Helm knows the source's newest releases.
func (s *chartSource) refresh() []string {
	if s.alias == "" {
		return nil
	}
	return []string{phrase.ShellLine("helm", "repo", "update", s.alias)}
}

// reference returns the arguments by which Helm finds a version of the chart.
func (s *chartSource) reference(chart string, v matrix.Version) []string {
	source := s.find(v).source
	switch scheme := sourcename.Scheme(s.name); {
	case s.alias != "":
		return []string{s.alias + "/" + chart, "--version", v.Text()}
	case scheme == sourcename.Helm:
		address := strings.TrimPrefix(sourcename.Shown(source), sourcename.Helm)
		address = address[:strings.LastIndex(address, "/")]
		if !strings.Contains(address, "://") {
			address = "https://" + address
		}
		return []string{chart, "--repo", address, "--version", v.Text()}
	case scheme == sourcename.OCI:
		folder, last := path.Split(sourcename.Shown(source))
		last, _, _ = strings.Cut(last, ":")
		return []string{folder + last, "--version", v.Text()}
	}
	return []string{source}
}

// crdStep returns the step that applies some files of a chart's crds/. helm show crds would print all of them,
// and in Helm 3 with nothing between one file and the next.
func (s *chartSource) crdStep(p *planner, u chartUpgrade, files []crdFile) Step {
	step := Step{Kind: Change, Title: fmt.Sprintf("Apply the CRDs that %s %s needs", u.chart, u.to.Text())}
	const scratch = `chart=$(mktemp -d)`
	source, folder := s.find(u.to).source, `"$chart"/`+phrase.ShellLine(u.chart)
	var parts []string
	switch info, err := os.Stat(source); {
	case sourcename.IsRemote(s.name):
		pull := slices.Concat([]string{"helm", "pull"}, s.reference(u.chart, u.to), []string{"--untar", "--untardir"})
		parts = []string{scratch, phrase.ShellLine(pull...) + ` "$chart"`}
	case err == nil && info.IsDir():
		folder = phrase.ShellLine(filepath.ToSlash(source))
	default:
		parts = []string{scratch, phrase.ShellLine("tar", "-xzf", source, "-C") + ` "$chart"`}
	}
	apply := p.command("--context", "kubectl", "apply", "--server-side", "--force-conflicts")
	for _, file := range files {
		apply += " --filename " + folder + phrase.ShellLine("/"+file.name)
		step.Reasons = append(step.Reasons, fmt.Sprintf("%s has a kind that the next step needs, and an upgrade leaves crds/ alone", file.name))
	}
	wait := []string{"kubectl", "wait", "--for", "condition=established"}
	for _, name := range slices.Sorted(maps.Keys(storageVersions(objectsOf(files)))) {
		wait = append(wait, "crd/"+name)
	}
	step.Commands = append(s.refresh(), strings.Join(append(parts, apply), " && "), p.command("--context", wait...))
	return step
}

// fluxUpgradeStep completes the step for a release that Flux manages, which helm upgrade would only disturb.
func (p *planner) fluxUpgradeStep(step Step, r *release, from, to matrix.Version) Step {
	managed := r.Flux
	if from.Key() == to.Key() {
		step.Commands = []string{p.command("--context", "flux", "reconcile", "helmrelease", managed.Release, "--namespace", managed.ReleaseNamespace, "--force")}
		return step
	}
	if managed.Pin != "" {
		step.Advice = append(step.Advice, fmt.Sprintf("Flux takes the chart from %s, so no patch of a version changes it. Make the change there.", managed.Pin))
		return step
	}
	step.Commands = []string{p.patch(managed.Resource, managed.Namespace, managed.Name, managed.Field, to.Text())}
	step.Advice = append(step.Advice, setAtOwner(strings.Join(managed.Field, "."), managed.Owner)...)
	return step
}
