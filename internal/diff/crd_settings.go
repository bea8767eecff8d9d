package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// The keys of a CRD's spec and of its versions that some check compares, or that change only what kubectl prints.
var (
	knownSpecKeys = []string{
		"group", "scope", "names", "version", "versions", "validation", "conversion", "preserveUnknownFields",
		"subresources", "selectableFields", "additionalPrinterColumns",
	}
	knownVersionKeys = []string{
		"name", "served", "storage", "deprecated", "deprecationWarning", "schema", "subresources", "selectableFields", "additionalPrinterColumns",
	}
)

// preservesUnknownFields reports whether a CRD turns pruning off for all of its versions.
func preservesUnknownFields(crd *artifact.Object) bool {
	if preserves, stated := crd.Node.Get("spec", "preserveUnknownFields").Bool(); stated {
		return preserves
	}
	return strings.HasSuffix(crd.APIVersion, "/v1beta1")
}

// compareCRDSpecs compares what a CRD says outside its versions. The scope and the kind are immutable fields.
func (c *comparison) compareCRDSpecs(p *pair) {
	oldSpec, newSpec := p.old.Node.Get("spec"), p.object.Node.Get("spec")
	report := func(kind Kind, words string, keys ...string) {
		c.addFor(p, Change{
			Kind: kind, Subject: p.object.Show("metadata", "name"), Field: strings.Join(keys, "."), To: words,
			At: p.object.Document.At(cmp.Or(p.object.Node.Get(keys...), p.object.Node.Get("metadata", "name"))),
		})
	}
	// The cluster's copy has the flag of the release that created it, which a patch leaves alone.
	isLeftAlone := p.live != nil && newSpec.Get("preserveUnknownFields") == nil
	if preservesUnknownFields(p.old) && !preservesUnknownFields(p.object) && !isLeftAlone {
		report(BehaviourChanged, "is now false, so fields that the schema lacks are dropped", "spec", "preserveUnknownFields")
	}
	strategy := func(crd *artifact.Object) string { return cmp.Or(crd.Show("spec", "conversion", "strategy"), "None") }
	// A webhook that comes with a new version is how versions are added, and with one version nothing is converted.
	converts := len(crds.Versions(p.old.Node)) > 1 && len(crds.Versions(p.object.Node)) > 1
	isLeftAlone = p.live != nil && newSpec.Get("conversion") == nil && p.live.LastApplied.Get("spec", "conversion") == nil
	if from, to := strategy(p.old), strategy(p.object); from != to && converts && !isLeftAlone {
		report(BehaviourChanged, "changes from "+from+" to "+to, "spec", "conversion", "strategy")
	}
	for _, key := range []string{"shortNames", "categories"} {
		if gone := missingItems(oldSpec.Get("names", key), newSpec.Get("names", key)); len(gone) > 0 {
			report(BehaviourChanged, "no longer has "+someOf(gone, p.old.Document.Show), "spec", "names", key)
		}
	}
	kind := newSpec.Text("names", "kind")
	for _, name := range []struct{ key, fallback string }{{"singular", strings.ToLower(kind)}, {"listKind", kind + "List"}} {
		from, to := cmp.Or(oldSpec.Text("names", name.key), name.fallback), cmp.Or(newSpec.Text("names", name.key), name.fallback)
		if from != to && oldSpec.Text("names", "kind") == kind {
			report(BehaviourChanged, "changes", "spec", "names", name.key)
		}
	}
	for _, key := range keysOf(oldSpec, newSpec) {
		if from, to := oldSpec.Get(key), newSpec.Get(key); !slices.Contains(knownSpecKeys, key) && !p.isSame(from, to) {
			report(NotUnderstood, describeKey(key, from, to), "spec")
		}
	}
}

// compareVersionSettings compares what a served version has beside its schema.
func (c *comparison) compareVersionSettings(p *pair, version crds.Version) {
	oldEntry, newEntry := versionEntry(p.old, version.Name.Value), versionEntry(p.object, version.Name.Value)
	report := func(kind Kind, field, words string) {
		change := versionChange(kind, p.object, version)
		change.Field, change.To = field, words
		c.addFor(p, change)
	}
	// apiextensions.k8s.io/v1beta1 may state a setting once for all versions.
	setting := func(key string) (from, to *yamldoc.Node) {
		return cmp.Or(oldEntry.Get(key), p.old.Node.Get("spec", key)), cmp.Or(newEntry.Get(key), p.object.Node.Get("spec", key))
	}
	from, to := setting("subresources")
	switch had, has := from.Get("status").Type() != yamldoc.Null, to.Get("status").Type() != yamldoc.Null; {
	case had && !has:
		report(BehaviourChanged, "subresources.status", "is removed, so writes to /status fail")
	case has && !had:
		report(BehaviourChanged, "subresources.status", "is new, so a status that is written with the object is ignored")
	}
	if scale := from.Get("scale"); scale != nil && slices.ContainsFunc(keysOf(scale, nil), func(key string) bool { return !p.isSame(scale.Get(key), to.Get("scale", key)) }) {
		report(BehaviourChanged, "subresources.scale", choose(to.Get("scale") == nil, "is removed", "changes"))
	}
	from, to = setting("selectableFields")
	for _, field := range from.Items() {
		if !slices.ContainsFunc(to.Items(), func(other *yamldoc.Node) bool { return p.isSame(field, other) }) {
			report(BehaviourChanged, "selectableFields", "no longer has "+p.old.Document.Show(field.Get("jsonPath")))
		}
	}
	for _, key := range keysOf(oldEntry, newEntry) {
		if from, to := oldEntry.Get(key), newEntry.Get(key); !slices.Contains(knownVersionKeys, key) && !p.isSame(from, to) {
			report(NotUnderstood, "the version", describeKey(key, from, to))
		}
	}
}

// versionEntry returns a CRD's item in spec.versions, or nil.
func versionEntry(crd *artifact.Object, name string) *yamldoc.Node {
	for _, entry := range crd.Node.Get("spec", "versions").Items() {
		if entry.Text("name") == name {
			return entry
		}
	}
	return nil
}

// missingItems returns the scalars of one list that another lacks.
func missingItems(from, to *yamldoc.Node) []*yamldoc.Node {
	kept := valueSet(to)
	return slices.DeleteFunc(slices.Clone(from.Items()), func(item *yamldoc.Node) bool { return kept[item.Value] })
}
