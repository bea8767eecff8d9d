package crds

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

const (
	mostSelectableFields   = 8
	mostDeprecationWarning = 256
)

func (k *checker) versions(specKey, spec *yamldoc.Node) {
	key, list := spec.Entry("versions")
	if list.Len() == 0 && (!k.crd.Beta || spec.Text("version") == "") {
		k.required(specKey, spec, "the CRD", "versions")
		return
	}
	if preserve := spec.Get("preserveUnknownFields"); !k.crd.Beta && preserve.IsTrue() {
		k.bad(preserve, "preserveUnknownFields cannot be true in a new CRD", "put "+keyPreserve+": true into each version's schema")
	}
	var names []*yamldoc.Node
	stored := 0
	countable := true
	checked := map[*Schema]bool{nil: true}
	for _, v := range k.crd.Versions {
		if v.Node != nil && v.Node.Kind != yamldoc.Mapping {
			return // a stand-in, or a fault of type
		}
		names = append(names, v.Name)
		if v.Storage {
			stored++
		}
		countable = countable && !k.isDummy(v.Node.Get("storage"))
		k.version(v)
		if !checked[v.Root] {
			checked[v.Root] = true
			k.root(v)
		}
	}
	k.distinct(names, "the version")
	if stored != 1 && countable {
		k.bad(key, fmt.Sprintf("%d versions have storage: true, and exactly one must", stored), "mark one version as the storage version")
	}
	if single := spec.Get("version"); k.crd.Beta && single.Text() != "" && names[0] != nil && single.Value != names[0].Value && !k.isDummy(names[0]) {
		k.bad(single, "spec.version is not the first of spec.versions", "remove spec.version, or list that version first")
	}
	if k.crd.Beta {
		k.columns(spec, "JSONPath")
		k.scale(spec)
	}
}

func (k *checker) version(v *SchemaVersion) {
	k.label(v.Name, "the version", asWritten)
	if v.Node == nil {
		return
	}
	k.required(v.Node, v.Node, "a version", "name")
	k.scale(v.Node)
	if k.crd.Beta {
		k.columns(v.Node, "JSONPath")
		return
	}
	k.columns(v.Node, "jsonPath")
	if own := v.Node.Get("schema"); !isSet(own.Get("openAPIV3Schema")) && !k.isDummy(own) {
		k.missing(cmp.Or(v.Name, v.Node), fmt.Sprintf("the version %s has no schema.openAPIV3Schema", k.source.Show(v.Name)),
			"add a schema; type: object with "+keyPreserve+": true accepts anything")
	}
	k.since(checksDeprecation, func() { k.deprecation(v) })
	k.since(checksSelectable, func() { k.selectableFields(v) })
}

func (k *checker) deprecation(v *SchemaVersion) {
	warning := v.Node.Get("deprecationWarning")
	switch {
	case warning.Type() != yamldoc.String:
	case !v.Deprecated && !k.isDummy(v.Node.Get("deprecated")):
		k.bad(warning, "a version that is not deprecated has a deprecationWarning", "add deprecated: true, or remove the warning")
	case warning.Value == "" || len(warning.Value) > mostDeprecationWarning || strings.ContainsFunc(warning.Value, func(r rune) bool { return !unicode.IsPrint(r) }):
		k.bad(warning, fmt.Sprintf("the deprecationWarning is not one line of 1 to %d characters", mostDeprecationWarning), "shorten it to one line, without a final line break")
	}
}

func (k *checker) columns(parent *yamldoc.Node, pathKey string) {
	for _, column := range parent.Get("additionalPrinterColumns").Items() {
		k.required(column, column, "a printer column", "name")
		k.oneOf(k.required(column, column, "a printer column", "type"), "a printer column's type", "integer", "number", "string", "boolean", "date")
		k.oneOf(column.Get("format"), "a printer column's format", "int32", "int64", "float", "double", "byte", "date", "date-time", "password")
		k.jsonPath(k.required(column, column, "a printer column", pathKey), pathKey, ".")
	}
}

func (k *checker) scale(parent *yamldoc.Node) {
	key, scale := parent.Get("subresources").Entry("scale")
	if scale.Type() != yamldoc.Object {
		return
	}
	k.jsonPath(k.required(key, scale, "the scale subresource", "specReplicasPath"), "specReplicasPath", ".spec.")
	k.jsonPath(k.required(key, scale, "the scale subresource", "statusReplicasPath"), "statusReplicasPath", ".status.")
	k.jsonPath(scale.Get("labelSelectorPath"), "labelSelectorPath", ".spec.", ".status.")
}

func (k *checker) jsonPath(n *yamldoc.Node, name string, prefixes ...string) {
	if n.Text() != "" && !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(n.Value, prefix) }) {
		k.bad(n, fmt.Sprintf(`%s does not begin with "%s"`, name, strings.Join(prefixes, `" or "`)), "correct the path")
	}
}

func (k *checker) selectableFields(v *SchemaVersion) {
	key, list := v.Node.Entry("selectableFields")
	var paths []*yamldoc.Node
	for _, field := range list.Items() {
		path := k.required(field, field, "a selectable field", "jsonPath")
		if path == nil || v.Root == nil {
			continue
		}
		paths = append(paths, path)
		target := v.Root.resolve(path.Value)
		switch {
		case strings.HasPrefix(path.Value+".", ".metadata."):
			k.bad(path, "a selectable field cannot be in metadata", "remove it; the name and the namespace are always selectable")
		case target == nil || strings.Contains(path.Value, "["):
			k.bad(path, fmt.Sprintf("the selectable field %s is not in the schema", k.source.Show(path)), "write a path such as .spec.color, without brackets")
		case !slices.Contains([]string{"string", "boolean", "integer"}, target.Type):
			k.bad(path, fmt.Sprintf("the selectable field %s is not a string, a boolean or an integer", k.source.Show(path)), "choose a field of one of those types")
		}
	}
	k.distinct(paths, "the selectable field")
	if len(paths) > mostSelectableFields {
		k.bad(key, fmt.Sprintf("the version has more than %d selectable fields", mostSelectableFields), "remove some")
	}
}

// resolve returns the schema at a path such as .spec.labels['a.b'], or nil.
func (s *Schema) resolve(path string) *Schema {
	for path != "" && s != nil {
		var name string
		switch {
		case path[0] == '.':
			end := 1 + strings.IndexAny(path[1:]+".", ".[")
			name, path = path[1:end], path[end:]
		case strings.HasPrefix(path, "['") && strings.Contains(path[2:], "']"):
			name, path, _ = strings.Cut(path[2:], "']")
			name = strings.NewReplacer(`\'`, `'`, `\\`, `\`).Replace(name)
		default:
			return nil
		}
		s = s.Field(name)
	}
	return s
}
