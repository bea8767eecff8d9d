// Package rules lists every rule. Each family has a folder, and each rule a file.
package rules

import (
	"slices"

	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/rules/manifest"
	"github.com/compatctl/compatctl/internal/rules/provider"
	"github.com/compatctl/compatctl/internal/rules/substitution"
)

// Family is a group of rules under one heading.
type Family struct {
	Title string
	Rules []*rule.Rule
}

// Families is in the order of the manual.
var Families = []Family{
	{"Substitution", substitution.Rules},
	{"Manifests", manifest.Rules},
	{"Provider releases", provider.Rules},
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
