package notes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/format"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// annotationBytes is the API server's limit on an object's annotations. kubectl apply keeps a copy
// of the whole object in one.
const annotationBytes = 256 << 10

// plainApply says whether kubectl apply can take the files that are installed.
func (w *writer) plainApply() []string {
	if len(w.defects()) > 0 {
		return nil
	}
	var templated, large, plain []string
	for _, f := range w.installed() {
		switch {
		case diff.NeedsExpansion(f):
			templated = append(templated, f.Name)
		case !slices.ContainsFunc(f.Documents, isTooLarge):
			plain = append(plain, f.Name)
		}
		if slices.ContainsFunc(f.Documents, isTooLarge) {
			large = append(large, f.Name)
		}
	}
	var items []string
	if len(templated) > 0 {
		advice := "Expand the variables first."
		if w.installed()[0].Role == capi.Components {
			advice = "Use `clusterctl init`, or expand the variables first."
		}
		items = append(items, fmt.Sprintf("Plain `kubectl apply` does not work for %s: it leaves `${…}` as it is. %s", codes(templated), advice))
	}
	if len(large) > 0 {
		items = append(items, fmt.Sprintf("Apply %s with `--server-side`: an object is too large for the annotation that plain `kubectl apply` adds.", codes(large)))
	}
	if len(plain) > 0 {
		items = append(items, fmt.Sprintf("Plain `kubectl apply` works for %s%s.", codes(plain), w.prerequisites()))
	}
	return append(items, w.otherInstallers()...)
}

// installed returns a provider's components, or else the plain manifests of a release that no other tool installs.
func (w *writer) installed() []*artifact.File {
	wanted := artifact.Manifest
	switch {
	case slices.ContainsFunc(w.set.Files, func(f *artifact.File) bool { return f.Role == capi.Components }):
		wanted = capi.Components
	case len(w.otherInstallers()) > 0:
		return nil
	}
	return slices.DeleteFunc(slices.Clone(w.set.Files), func(f *artifact.File) bool { return f.Role != wanted })
}

func (w *writer) otherInstallers() []string {
	var items []string
	for _, about := range format.Present(w.set) {
		if about.WhyNotPlainApply != "" {
			items = append(items, about.WhyNotPlainApply)
		}
	}
	return items
}

// prerequisites names the API groups that the files use, and that neither Kubernetes nor they themselves define.
func (w *writer) prerequisites() string {
	var objects []*artifact.Object
	defined := map[string]bool{}
	for _, f := range w.installed() {
		for _, d := range f.Documents {
			objects = append(objects, d.Objects...)
		}
		for _, crd := range f.Objects("CustomResourceDefinition") {
			defined[crd.Show("spec", "group")] = true
		}
	}
	groups := distinct(objects, func(o *artifact.Object) string {
		group, _, _ := strings.Cut(o.Show("apiVersion"), "/")
		if !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") || defined[group] {
			return ""
		}
		return group
	})
	if len(groups) == 0 {
		return ""
	}
	return ", in a cluster that has the CRDs of " + codes(groups)
}

func isTooLarge(d *artifact.Document) bool {
	return slices.ContainsFunc(d.Objects, func(o *artifact.Object) bool { return jsonBytes(o.Node) > annotationBytes })
}

// jsonBytes returns about how long a node is as compact JSON.
func jsonBytes(n *yamldoc.Node) int {
	if n.Kind == yamldoc.Scalar && n.Type() != yamldoc.String {
		return len(n.Value)
	}
	size := len(`""`) + len(n.Value) + strings.Count(n.Value, "\n") + strings.Count(n.Value, `"`)
	for child := range n.Children() {
		size += jsonBytes(child) + len(",")
	}
	if n.Len() > 0 {
		size -= len(",")
	}
	return size
}
