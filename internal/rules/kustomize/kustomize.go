// Package kustomize holds the rules about kustomizations, for kustomize and for each client that embeds it.
package kustomize

import (
	"cmp"
	"iter"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// Rules is the family.
var Rules = []*rule.Rule{unsupported, ignored, buildFails, needsFlag}

// Applies reports whether a set has a kustomization.
func Applies(set *artifact.Set) bool { return len(kustomize.Builds(set)) > 0 }

const source = "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/"

// hosted yields each build with each client that runs it.
func hosted(p *rule.Pass) iter.Seq2[*kustomize.Build, *matrix.Client] {
	return func(yield func(*kustomize.Build, *matrix.Client) bool) {
		for _, b := range kustomize.Builds(p.Set) {
			for _, name := range b.Hosts {
				if host := p.Set.Client(name); host != nil && !yield(b, host) {
					return
				}
			}
		}
	}
}

// reportUses reports the places where versions differ, either those at which a version fails or those at which it is silent.
func reportUses(p *rule.Pass, silent bool, fix func(kustomize.Use) string) {
	for b, host := range hosted(p) {
		for _, use := range b.Uses {
			if use.Silent != silent {
				continue
			}
			capability := b.Capability(use)
			finding := rule.Finding{
				At: use.At, Message: use.Problem, Fix: fix(use), Possible: silent || b.Conditional,
				Detail: cmp.Or(capability.Note, `The build stops with "unknown field".`),
				Need:   &rule.Need{Client: host, Works: artifact.HostVersions(host, kustomize.Client, capability.Versions)},
			}
			// reportHostsWithout speaks of the versions that have no kustomize, unless they extend a lower bound.
			if capability.Versions.Contains(b.OldestVersion()) {
				finding.Need.Works = artifact.HostVersions(host, kustomize.Client, capability.Versions.Complement()).Complement()
			}
			// Nobody means to shut out today's version.
			finding.Need.WarnIfUnrequested = !finding.Need.Works.Contains(host.Newest())
			if host.Name() != kustomize.Client {
				finding.Detail += " Only kustomize " + capability.Versions.Finals().String() + " takes it, and " + host.DisplayName() + " has its own copy."
			}
			if !host.Known().Minus(finding.Need.Works).Finals().IsEmpty() {
				p.Report(finding)
			}
		}
	}
}
