package kustomize

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// kustomization is one kustomization file, divided into steps that can be left out one by one.
type kustomization struct {
	folder      string
	isComponent bool
	steps       []*step // in the order in which kustomize takes them
}

// step is one item of a list such as resources or patches, or one field that is no list.
type step struct {
	field  string
	value  any
	isItem bool
	// Where it is written.
	document *artifact.Document
	node     *yamldoc.Node

	base   *kustomization   // the folder that it names
	files  []*artifact.File // the files that it names, or the text that stands in it
	target *replacementTarget
	chart  *chartOutput

	off    bool // the library is not given it
	unread bool // it is off because what it names could not be read
}

func (s *step) at() artifact.Location { return s.document.At(s.node) }

// fieldOrder is the order in which kustomize applies the fields. Those that it lacks come first.
var fieldOrder = []string{
	"resources", "bases", "configMapGenerator", "secretGenerator", "helmCharts", "helmChartInflationGenerator", "generators", "components",
	"patchesStrategicMerge", "patches", "namespace", "namePrefix", "nameSuffix", "labels", "commonLabels", "commonAnnotations",
	"patchesJson6902", "replicas", "images", "imageTags", "replacements", "transformers", "validators", "vars", "sortOptions",
}

// Edit is a change that a program makes to the top kustomization before it builds it.
// An item is added to its list, a mapping is merged with the one that is there, and any other value takes its place.
type Edit struct {
	Field string
	Value any
	// Where the change is asked for.
	Document *artifact.Document
	Node     *yamldoc.Node
}

// readSteps decodes a kustomization file.
func (b *Build) readSteps(k *kustomization, f *artifact.File, lenient bool) {
	documents := b.tree.Documents(f)
	if len(documents) == 0 {
		b.noteEmpty(f.At(0, 0), lenient)
		return
	}
	document := documents[0] // kustomize reads no further
	switch {
	case document.Fault != nil:
		b.fault(yamlFault(document))
		return
	case document.Root.Kind != yamldoc.Mapping:
		b.fault(document.At(nil), "a kustomization must be a mapping")
		return
	}
	d := decoder{b, document, lenient}
	for _, f := range d.fields(document.Root, reflect.TypeFor[types.Kustomization](), "") {
		if f.name != "apiVersion" && f.name != "kind" {
			k.steps = append(k.steps, d.steps(f)...)
		}
	}
	if !hasOtherFields(document.Root) {
		b.noteEmpty(document.At(nil), lenient)
	}
	k.isComponent = get(document.Root, "kind").Text() == types.ComponentKind
	b.checkType(document, k.isComponent)
}

// hasOtherFields reports whether a kustomization has a value in any field but apiVersion and kind.
func hasOtherFields(root *yamldoc.Node) bool {
	for _, value := range root.Entries() {
		if value.Text() != "" && value != get(root, "kind") && value != get(root, "apiVersion") || value.Kind != yamldoc.Scalar {
			return true
		}
	}
	return false
}

func (b *Build) noteEmpty(at artifact.Location, lenient bool) {
	if !lenient {
		b.use(at, "build.empty", "refuses a kustomization that is empty")
	}
}

func (b *Build) checkType(d *artifact.Document, isComponent bool) {
	kind, apiVersion := get(d.Root, "kind"), get(d.Root, "apiVersion")
	want := types.KustomizationVersion
	if isComponent {
		want = types.ComponentVersion
	}
	switch {
	case kind.Text() != "" && kind.Text() != types.KustomizationKind && !isComponent:
		b.fault(d.At(kind), "the kind must be Kustomization or Component")
	case apiVersion.Text() != "" && apiVersion.Text() != want:
		b.fault(d.At(apiVersion), "the apiVersion must be "+want)
	}
}

// steps returns the steps of one field at the top of the file.
func (d decoder) steps(f field) []*step {
	if f.kind.Kind() != reflect.Slice || f.value.Kind != yamldoc.Sequence {
		value := d.decode(f.value, f.kind, f.name)
		if value == nil || value == "" {
			return nil
		}
		return []*step{{field: f.name, value: value, document: d.document, node: f.value}}
	}
	var steps []*step
	for i, item := range f.value.Items() {
		s := &step{field: f.name, isItem: true, document: d.document, node: item}
		isFileName := f.name == "patches" && item.Type() == yamldoc.String
		switch {
		case isFileName:
			s.field = "patchesStrategicMerge"
			s.value = item.Value
		case item.Type() == yamldoc.Null && f.kind.Elem().Kind() == reflect.String:
			d.fault(d.document.At(f.key), "an item of "+f.name+" is empty")
		default:
			s.value = d.decode(item, f.kind.Elem(), f.name)
		}
		if f.name == "patches" && (i == 0 || item.Kind != f.value.Items()[0].Kind) {
			d.notePatchForm(item, isFileName)
		}
		if s.value != nil {
			steps = append(steps, s)
		}
	}
	return steps
}

func (d decoder) notePatchForm(item *yamldoc.Node, isFileName bool) {
	if isFileName {
		d.use(d.document.At(item), "patches.file-names", "refuses a bare file name under patches")
	} else {
		d.use(d.document.At(item), "patches.objects", "takes only file names under patches")
	}
}

func (k *kustomization) edit(e Edit) {
	added := &step{field: e.Field, value: e.Value, document: e.Document, node: e.Node}
	added.isItem = jsonFields(reflect.TypeFor[types.Kustomization]())[e.Field].Kind() == reflect.Slice
	for i, s := range k.steps {
		isSameImage := e.Field == "images" && text(s.value, "name") == text(e.Value, "name")
		if s.field != e.Field || added.isItem && !isSameImage {
			continue
		}
		old, isObject := s.value.(map[string]any)
		if changes, merges := e.Value.(map[string]any); isObject && merges {
			maps.Copy(old, changes)
			added.value = old
		}
		k.steps[i] = added
		return
	}
	k.steps = append(k.steps, added)
}

func (k *kustomization) sortSteps() {
	slices.SortStableFunc(k.steps, func(a, b *step) int { return slices.Index(fieldOrder, a.field) - slices.Index(fieldOrder, b.field) })
}

// encode returns the kustomization file that the library is given, with the steps that are on.
func (k *kustomization) encode(isOn func(*step) bool) ([]byte, error) {
	file := map[string]any{"kind": types.KustomizationKind, "resources": []any{}} // with resources it does not count as empty
	if k.isComponent {
		file["kind"] = types.ComponentKind
	}
	var replacements []*step
	for _, s := range k.steps {
		switch {
		case !isOn(s):
		case s.target != nil:
			replacements = append(replacements, s)
		case s.isItem:
			file[s.field] = append(list(file, s.field), s.value)
		default:
			file[s.field] = s.value
		}
	}
	if len(replacements) > 0 {
		file["replacements"] = joinReplacements(replacements)
	}
	return json.Marshal(file)
}
