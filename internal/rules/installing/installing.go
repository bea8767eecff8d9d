// Package installing holds the rules about a command that is about to run, and the cluster that it would change.
package installing

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// Rules is the family.
var Rules = []*rule.Rule{
	VariableUnset, targetNamespace, ContractMismatch, clusterContract, clusterTooOld, clusterUntested, providerConflict,
	latestPrerelease, latestBroken, downgrade, skippedMinors, upgradeContract, storedVersion, withdrawn, recordExcludes, notPromised,
	upgradeTooFar, componentVersion,
	notInstalled, ValueReset, kindNotServed, workloadAPI,
}

const (
	source       = "https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/client/"
	book         = "https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/docs/book/src/reference/versions.md"
	recordSource = "https://github.com/compatctl/compatctl/blob/main/docs/operators.md"
	onlyCheck    = "Only `check` runs it."
)

// pass is a pass over what a clusterctl command would install.
type pass struct {
	*rule.Pass
	*capi.Install

	clusterctl *matrix.Client
}

// forClusterctl makes a check that runs if a clusterctl command is being judged.
func forClusterctl(check func(pass)) func(*rule.Pass) {
	return func(p *rule.Pass) {
		if install := capi.InstallOf(p.Set); install != nil {
			check(pass{p, install, p.Set.Client(capi.Clusterctl)})
		}
	}
}

// eachTarget makes a check that runs for every release that the command would install.
func eachTarget(check func(pass, *capi.Target)) func(*rule.Pass) {
	return forClusterctl(func(p pass) {
		for _, target := range p.Targets {
			check(p, target)
		}
	})
}

// eachStep makes a check that runs for every installed provider that an upgrade would replace.
func eachStep(check func(p pass, from *capi.Installed, to *capi.Target)) func(*rule.Pass) {
	return eachTarget(func(p pass, target *capi.Target) {
		if current := p.Current(target.Label, target.Namespace); p.Upgrade && current != nil {
			check(p, current, target)
		}
	})
}

func (p pass) has(capability string) bool { return p.clusterctl.Has(p.Clusterctl, capability) }

func (p pass) fact(name string) (string, bool) { return p.clusterctl.Fact(p.Clusterctl, name) }

// versionsWith returns the releases that have a capability, for a message.
func (p pass) versionsWith(capability string) matrix.Set {
	return p.clusterctl.With(capability).Intersect(p.clusterctl.Known()).Finals()
}

func at(target *capi.Target) artifact.Location { return artifact.AtPath(target.Provider.Folder) }
