package plan

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/internal/rules/live"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/matrix"
)

// raiseFlux plans the hops to a version of Flux. A hop may go as far as Flux still serves the versions in which
// its objects are stored.
func (p *planner) raiseFlux(ctx context.Context, target matrix.Version) {
	for p.now[flux.Client].Compare(target) < 0 && ctx.Err() == nil {
		stops := p.stopsOnTheWay(flux.Client, target, p.clients[flux.Client].Releases())
		v := stops[len(stops)-1]
		if i := slices.IndexFunc(stops, p.fluxKeepsStorage); i >= 0 {
			v = stops[i]
		}
		p.needKubernetesFor(ctx, flux.Client, v, "Flux")
		next := p.now.with(flux.Client, v)
		p.clearWay(ctx, next)
		p.migrateForFlux(v)
		p.arrive(next, p.fluxHop(v))
		p.updateCRDs(p.fluxCRDs(v))
	}
}

// fluxCRDs returns, for each of the cluster's CRDs that is Flux's, the versions that it has in a version of Flux.
// Flux stores objects in the newest.
func (p *planner) fluxCRDs(v matrix.Version) map[string]crdVersions {
	data, crds := p.clients[flux.Client], map[string]crdVersions{}
	for _, present := range p.inventory.CRDs {
		crd := crdVersions{group: present.Group, kind: present.Kind}
		for _, apiVersion := range apiVersionsOf(data, present.Group, present.Kind) {
			if api, _ := live.Served(data, apiVersion, present.Kind); api.Versions.Contains(v) {
				crd.all = append(crd.all, versionOf(apiVersion))
				if crd.storage == "" || isNewerAPI(apiVersion, crd.storage) {
					crd.storage = versionOf(apiVersion)
				}
			}
		}
		if crd.storage != "" {
			crd.served = crd.all
			crds[present.Name] = crd
		}
	}
	return crds
}

func (p *planner) fluxKeepsStorage(v matrix.Version) bool {
	for name, crd := range p.fluxCRDs(v) {
		if !slices.Contains(crd.all, p.crds[name].Storage) {
			return false
		}
	}
	return true
}

func (p *planner) migrateForFlux(v matrix.Version) {
	crds := p.fluxCRDs(v)
	drops := func(crd *installed.CRD) bool {
		next, isFluxs := crds[crd.Name]
		return isFluxs && slices.ContainsFunc(p.crds[crd.Name].Stored, func(version string) bool { return !slices.Contains(next.all, version) })
	}
	if !slices.ContainsFunc(p.inventory.CRDs, drops) {
		return
	}
	step := Step{
		Kind: Change, Title: "Migrate Flux's stored objects to their current API versions", Commands: []string{p.command("--context", "flux", "migrate")},
		Advice: []string{"Use the flux program of the next step."},
	}
	for _, crd := range p.inventory.CRDs {
		needed := drops(crd)
		if _, isFluxs := crds[crd.Name]; isFluxs { // the command migrates them all
			if reason := p.markMigrated(crd.Name); needed {
				step.Reasons = append(step.Reasons, reason)
			}
		}
	}
	p.plan.add(step)
}

// fluxHop returns the step that upgrades Flux in the way in which it was installed.
func (p *planner) fluxHop(v matrix.Version) Step {
	const program = "Use the flux program of that version, with the flags for components that you installed with."
	step := Step{Kind: Hop, Title: "Upgrade Flux to " + v.String()}
	switch present := p.inventory.Flux; {
	case present.Instance.Name != "":
		step.Commands = []string{p.patch("fluxinstances.fluxcd.controlplane.io", present.Instance.Namespace, present.Instance.Name,
			[]string{"spec", "distribution", "version"}, strings.TrimPrefix(v.String(), "v"))}
		step.Advice = []string{"The Flux Operator installs it. If the FluxInstance comes from a chart or from Git, set the version there too."}
	case present.Folder != "":
		words := append([]string{"flux", "install", "--version", v.String(), "--export"}, namespaceFlag(present.Namespace)...)
		step.Commands = []string{phrase.ShellLine(words...) + " > " + phrase.ShellLine(path.Join(present.Folder, "gotk-components.yaml"))}
		step.Advice = []string{program, "Run it in the repository that Flux was bootstrapped from, and push the change."}
	case present.Owner != "":
		step.Advice = []string{fmt.Sprintf("Flux comes from %s, which would undo a flux install. Make the change there.", present.Owner)}
	default:
		step.Commands = []string{p.command("--context", append([]string{"flux", "install", "--version", v.String()}, namespaceFlag(present.Namespace)...)...)}
		step.Advice = []string{program}
	}
	return step
}

// namespaceFlag returns the flag that the flux program needs for a Flux outside its default namespace.
func namespaceFlag(namespace string) []string {
	if namespace == "" || namespace == "flux-system" {
		return nil
	}
	return []string{"--namespace", namespace}
}
