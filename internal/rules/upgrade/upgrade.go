// Package upgrade holds the rules that compare a release with the previous one, or with what a cluster runs.
// Each rule reports some kinds of change from the list that package diff makes.
package upgrade

import (
	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

// Rules is the family.
var Rules = []*rule.Rule{
	newlyRequired, variableRenamed, variableRemoved, templateRemoved, seriesDropped, contractChanged,
	storageDropped, versionRemoved, crdRemoved, schemaNarrowed, behaviourChanged, changeUnclassified,
	selectorChanged, immutableChanged, transitionRefused, imageStale,
	valueRemoved, valueRequired, valueBreaksReuse,
}

const (
	providerContract = "https://cluster-api.sigs.k8s.io/clusterctl/provider-contract"
	crdVersioning    = "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definition-versioning/"
)

// warnOf makes a check that gives a warning for each change of some kinds.
func warnOf(describe func(c diff.Change, previous string) rule.Finding, kinds ...diff.Kind) func(*rule.Pass) {
	return func(p *rule.Pass) {
		for _, c := range p.Changes.Of(kinds...) {
			finding := describe(c, previousName(p))
			finding.Possible = true
			report(p, c, finding)
		}
	}
}

// advise picks the fix for the maintainer of a release, or in a comparison with a cluster for its operator.
func advise(p *rule.Pass, maintainer, operator string) string {
	if p.Previous == nil {
		return operator
	}
	return maintainer
}

func bySubject(c diff.Change) string { return c.Subject }

// previousName returns the previous release's version, or "the previous release" if that is unknown.
func previousName(p *rule.Pass) string {
	if p.Previous == nil {
		return "the installed release"
	}
	if p.Previous.Version.IsZero() {
		return "the previous release"
	}
	return p.Previous.Version.Text()
}
