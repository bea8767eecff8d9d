package capi

import (
	"cmp"
	"encoding/base64"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// operatorGroup is the API group of the Cluster API Operator.
const operatorGroup = "operator.cluster.x-k8s.io/"

// OperatorProvider is an object that asks the Cluster API Operator for a provider.
type OperatorProvider struct {
	Kind, Name string
	Version    string // empty for the latest
	URL        string // where its releases are, unless clusterctl knows
	Path       string // of the file that declares it
	Shown      string // for messages
	WhyUnknown string // if set, why its release cannot be told from the object
}

// OperatorInstall is the providers that go into one cluster.
type OperatorInstall struct {
	Providers []OperatorProvider
	// MayHaveMoreValues says that a Secret with variables could not be read.
	MayHaveMoreValues bool

	values map[string]string
}

// OperatorInstalls returns the providers that a set declares. They are one install, unless some provider is declared
// with two versions: the files are then for several clusters, and each unit, or each folder of loose files, is one.
func OperatorInstalls(set *artifact.Set) []OperatorInstall {
	var objects []*artifact.Object
	versions := map[[2]string]string{}
	conflicts := false
	for o := range set.Objects() {
		isInstalled := slices.ContainsFunc(o.Document.Variants, func(v *artifact.Variant) bool { return v.Label == "" })
		if !strings.HasPrefix(o.APIVersion, operatorGroup) || !strings.HasSuffix(o.Kind, "Provider") || !isInstalled {
			continue
		}
		objects = append(objects, o)
		key, version := [2]string{o.Kind, o.Name}, o.Node.Text("spec", "version")
		if other, seen := versions[key]; seen && other != version {
			conflicts = true
		}
		versions[key] = version
	}
	var installs []OperatorInstall
	var groups []string
	for _, o := range objects {
		group := ""
		if conflicts {
			group = o.Document.Variants[0].Unit.Name + " " + filepath.Dir(o.Document.File.Path)
		}
		i := slices.Index(groups, group)
		if i < 0 {
			i = len(groups)
			groups = append(groups, group)
			installs = append(installs, OperatorInstall{values: map[string]string{}})
		}
		installs[i].add(set, o)
	}
	return installs
}

func (i *OperatorInstall) add(set *artifact.Set, o *artifact.Object) {
	spec := o.Node.Get("spec")
	p := OperatorProvider{
		Kind: o.Kind, Name: o.Name, Version: spec.Text("version"), URL: spec.Text("fetchConfig", "url"), Path: o.At().InSource().Path,
		Shown: o.Show("kind") + " " + o.Show("metadata", "name") + " " + cmp.Or(o.Show("spec", "version"), "(the latest)"),
	}
	isUnknown := func(n *yamldoc.Node) bool { return o.Document.HasDummyValue(n) || strings.Contains(n.Text(), "${") }
	switch {
	case slices.ContainsFunc([]*yamldoc.Node{spec.Get("version"), spec.Get("fetchConfig", "url"), o.Node.Get("metadata", "name")}, isUnknown):
		p.WhyUnknown = "it depends on a variable whose value is not known"
	case spec.Get("fetchConfig", "selector") != nil || spec.Get("fetchConfig", "oci") != nil:
		p.WhyUnknown = "its files come from a ConfigMap or a registry"
	case spec.Get("manifestPatches").Len()+spec.Get("patches").Len() > 0:
		p.WhyUnknown = "the operator patches its files"
	}
	i.Providers = append(i.Providers, p)
	if name := cmp.Or(spec.Text("configSecret", "name"), spec.Text("secretName")); name != "" {
		i.readSecret(set, name)
	}
}

func (i *OperatorInstall) readSecret(set *artifact.Set, name string) {
	found := false
	for o := range set.Objects() {
		if o.Kind != "Secret" || o.Name != name {
			continue
		}
		found = true
		for _, field := range []string{"data", "stringData"} {
			for key, n := range o.Node.Get(field).Entries() {
				value, err := []byte(n.Text()), error(nil)
				if field == "data" {
					value, err = base64.StdEncoding.DecodeString(n.Text())
				}
				if err != nil || o.Document.HasDummyValue(n) || strings.Contains(n.Text(), "${") {
					i.MayHaveMoreValues = true
				} else {
					i.values[key.Value] = string(value)
				}
			}
		}
	}
	i.MayHaveMoreValues = i.MayHaveMoreValues || !found
}

// Lookup returns the variables of the providers' Secrets, after those that were given. given may be nil.
func (i *OperatorInstall) Lookup(given subst.Lookup) subst.Lookup {
	return func(name string) (string, bool) {
		if given != nil {
			if value, set := given(name); set {
				return value, true
			}
		}
		value, set := i.values[name]
		return value, set
	}
}

// CoreVersion returns the version that the core provider is pinned to, or the zero Version.
func (i *OperatorInstall) CoreVersion() matrix.Version {
	for _, p := range i.Providers {
		if v, err := matrix.ParseVersion(p.Version); p.Kind == "CoreProvider" && err == nil {
			return v
		}
	}
	return matrix.Version{}
}
