// Package rules lists every rule. Each family has a folder, and each rule a file.
package rules

import (
	"slices"

	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/rules/content"
	"github.com/compatctl/compatctl/internal/rules/contract"
	"github.com/compatctl/compatctl/internal/rules/helm"
	"github.com/compatctl/compatctl/internal/rules/installing"
	"github.com/compatctl/compatctl/internal/rules/intent"
	"github.com/compatctl/compatctl/internal/rules/kops"
	"github.com/compatctl/compatctl/internal/rules/kubernetes"
	"github.com/compatctl/compatctl/internal/rules/manifest"
	"github.com/compatctl/compatctl/internal/rules/policy"
	"github.com/compatctl/compatctl/internal/rules/provider"
	"github.com/compatctl/compatctl/internal/rules/subnets"
	"github.com/compatctl/compatctl/internal/rules/substitution"
	"github.com/compatctl/compatctl/internal/rules/upgrade"
)

// Family is a group of rules under one heading.
type Family struct {
	Title string
	Rules []*rule.Rule
}

// Families is in the order of the manual.
var Families = []Family{
	{"Substitution", substitution.Rules},
	{"Variables that do not do what was meant", intent.Rules},
	{"Manifests", manifest.Rules},
	{"Field types and embedded documents", content.Rules},
	{"Provider releases", provider.Rules},
	{"The provider contract", contract.Rules},
	{"Against the previous release", upgrade.Rules},
	{"Kubernetes versions", kubernetes.Rules},
	{"Go templates and kops addons", kops.Rules},
	{"Helm charts", helm.Rules},
	{"Installs and upgrades", installing.Rules},
	{"Cluster networks", subnets.Rules},
	{"The policy file and the record", policy.Rules},
}

// All returns every rule.
func All() []*rule.Rule {
	var all []*rule.Rule
	for _, family := range Families {
		all = append(all, family.Rules...)
	}
	return all
}

// ByID returns the rule with that id, or nil.
func ByID(id string) *rule.Rule {
	all := All()
	if i := slices.IndexFunc(all, func(r *rule.Rule) bool { return r.ID == id }); i >= 0 {
		return all[i]
	}
	return nil
}

// IDs returns the id of every rule.
func IDs() []string {
	var ids []string
	for _, r := range All() {
		ids = append(ids, r.ID)
	}
	return ids
}
