// Package rules lists every rule. Each family has a folder, and each rule a file.
package rules

import (
	"slices"

	plain "github.com/compatctl/compatctl/internal/format/manifest"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/rules/content"
	"github.com/compatctl/compatctl/internal/rules/contract"
	"github.com/compatctl/compatctl/internal/rules/custom"
	"github.com/compatctl/compatctl/internal/rules/gitops"
	"github.com/compatctl/compatctl/internal/rules/helm"
	"github.com/compatctl/compatctl/internal/rules/installing"
	"github.com/compatctl/compatctl/internal/rules/intent"
	"github.com/compatctl/compatctl/internal/rules/kops"
	"github.com/compatctl/compatctl/internal/rules/kubeadm"
	"github.com/compatctl/compatctl/internal/rules/kubernetes"
	"github.com/compatctl/compatctl/internal/rules/kustomize"
	"github.com/compatctl/compatctl/internal/rules/live"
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
	// Applies reports whether a set has what the rules look at. Where it has not, a waiver for them is not unused.
	Applies func(*artifact.Set) bool
	// Prepare, if set, does slow work that the rules share. It runs beside other rules, so it changes nothing in the set.
	Prepare func(*artifact.Set)
	// Circumstantial marks rules whose defects lie in a command's surroundings, as an unset variable does.
	// They refuse the command, and say nothing about which versions can take the files.
	Circumstantial bool
	// ForAuthors marks rules whose warnings only a release's maintainers can act on. A check that passes just counts them.
	ForAuthors bool
}

// Families is in the order of the manual.
var Families = []Family{
	{Title: "Substitution", Rules: substitution.Rules, Applies: hasExpanders},
	{Title: "Variables that do not do what was meant", Rules: intent.Rules, Applies: hasExpanders, ForAuthors: true},
	{Title: "Manifests", Rules: manifest.Rules, Applies: hasFiles},
	{Title: "Field types and embedded documents", Rules: content.Rules, Applies: hasFiles},
	{Title: "Provider releases", Rules: provider.Rules, Applies: hasProviders},
	{Title: "The provider contract", Rules: contract.Rules, Applies: hasProviders, ForAuthors: true},
	{Title: "Against the previous release", Rules: upgrade.Rules, Applies: hasFiles},
	{Title: "Kubernetes versions", Rules: kubernetes.Rules, Applies: hasFiles},
	{Title: "CRDs, custom resources and CEL", Rules: custom.Rules, Applies: hasFiles, Prepare: custom.Prepare},
	{Title: "kubeadm configuration", Rules: kubeadm.Rules, Applies: hasFiles},
	{Title: "Go templates and kops addons", Rules: kops.Rules, Applies: kops.Applies},
	{Title: "Helm charts", Rules: helm.Rules, Applies: helm.Applies},
	{Title: "Kustomizations", Rules: kustomize.Rules, Applies: kustomize.Applies},
	{Title: "Flux and Argo CD", Rules: gitops.Rules, Applies: gitops.Applies},
	{Title: "Installs and upgrades", Rules: installing.Rules, Applies: isInstall, Circumstantial: true},
	{Title: "What is installed in a cluster", Rules: live.Rules, Applies: live.Applies},
	{Title: "Cluster networks", Rules: subnets.Rules, Applies: isNetwork},
	{Title: "The policy file and the record", Rules: policy.Rules, Applies: hasFiles},
}

// JudgedOnlyIfNamed holds the clients that no file calls for, so that rules speak of them only when they are named.
var JudgedOnlyIfNamed = []string{plain.Kubectl}

func isNetwork(s *artifact.Set) bool    { return netmodel.Of(s) != nil }
func isInstall(s *artifact.Set) bool    { return s.Install != nil }
func hasFiles(s *artifact.Set) bool     { return !isNetwork(s) }
func hasExpanders(s *artifact.Set) bool { return hasFiles(s) && len(s.Expanders()) > 0 }
func hasProviders(s *artifact.Set) bool { return len(capi.Providers(s)) > 0 }

// FamilyOf returns the family of one of the rules that All returns.
func FamilyOf(r *rule.Rule) Family {
	return Families[slices.IndexFunc(Families, func(f Family) bool { return slices.Contains(f.Rules, r) })]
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
