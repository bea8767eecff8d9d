package kustomize

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/utils"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// replacementTarget makes a step one field path of one target of a replacement. Older versions skip a single path
// that does not exist, so each must be a step of its own.
type replacementTarget struct {
	replacement, target *yamldoc.Node // they tell which steps belong together
	value               map[string]any
	fieldPath           string
}

// replacementSteps divides an item of replacements, which may name a file with several.
func (b *Build) replacementSteps(k *kustomization, s *step) []*step {
	path := text(s.value, "path")
	if path == "" {
		return b.divideReplacement(s.document, s.node, s.value)
	}
	f := b.followFile(k, s, path)
	if f == nil {
		return []*step{s}
	}
	documents := b.tree.Documents(f)
	if len(documents) == 0 {
		b.refuse(s, artifact.Shorten(path)+" is empty")
		return []*step{s}
	}
	d := documents[0]
	if d.Fault != nil {
		b.fault(yamlFault(d))
		return nil
	}
	nodes := d.Root.Items()
	if d.Root.Kind != yamldoc.Sequence {
		nodes = []*yamldoc.Node{d.Root}
	}
	var steps []*step
	for _, n := range nodes {
		// kustomize ignores unknown fields in such a file.
		value := decoder{b, d, true}.decode(n, reflect.TypeFor[types.Replacement](), "replacements")
		if sourceValue := get(n, "sourceValue"); sourceValue != nil {
			b.use(d.At(sourceValue), fieldPrefix+"replacements.sourceValue", "does not know the field replacements.sourceValue")
		}
		steps = append(steps, b.divideReplacement(d, n, value)...)
	}
	return steps
}

func (b *Build) divideReplacement(d *artifact.Document, n *yamldoc.Node, value any) []*step {
	targets, nodes := list(value, "targets"), get(n, "targets").Items()
	if len(targets) != len(nodes) || lookUp(value, "targets") == nil {
		b.fault(d.At(n), "a replacement needs a list of targets")
		return nil
	}
	var steps []*step
	for i, node := range nodes {
		target, _ := targets[i].(map[string]any)
		b.notePatterns(d, node, target)
		paths := get(node, "fieldPaths").Items()
		if len(paths) == 0 {
			steps = append(steps, &step{
				field: "replacements", value: value, document: d, node: node,
				target: &replacementTarget{n, node, target, types.DefaultReplacementFieldPath},
			})
		}
		for _, path := range paths {
			if slices.Contains(utils.SmarterPathSplitter(path.Text(), "."), "*") {
				b.use(d.At(path), "replacements.wildcard", "takes no * in a replacement's field path")
			}
			steps = append(steps, &step{field: "replacements", value: value, document: d, node: path, target: &replacementTarget{n, node, target, path.Text()}})
		}
	}
	return steps
}

var selectorFields = []string{"group", "version", "kind", "name", "namespace"}

// notePatterns finds the regular expressions in a target's selectors. A dot alone makes none, since names have dots.
func (b *Build) notePatterns(d *artifact.Document, target *yamldoc.Node, value map[string]any) {
	version := matrix.Version(artifact.Setting[OnlyVersion](b.tree.load.Set))
	if !version.IsZero() && !b.client.Has(version, "replacements.patterns") {
		for _, selector := range append(slices.Clone(list(value, "reject")), value["select"]) {
			fields, _ := selector.(map[string]any)
			for _, name := range selectorFields {
				if pattern := text(selector, name); pattern != "" {
					fields[name] = regexp.QuoteMeta(pattern)
				}
			}
		}
	}
	for _, selector := range append(slices.Clone(get(target, "reject").Items()), get(target, "select")) {
		for _, name := range selectorFields {
			if n := get(selector, name); strings.ContainsAny(n.Text(), `*+?|[(\^`) && !strings.Contains(n.Text(), "$(") {
				b.useSilently(d.At(n), "replacements.patterns", "does not read "+d.Show(n)+" in a replacement's selector as a pattern")
			}
		}
	}
}

// joinReplacements is the inverse of divideReplacement, for the steps that are on.
func joinReplacements(steps []*step) []any {
	var replacements []any
	var replacement, target map[string]any
	for i, s := range steps {
		isNew := i == 0 || steps[i-1].target.replacement != s.target.replacement
		if isNew {
			replacement = map[string]any{"source": lookUp(s.value, "source"), "sourceValue": lookUp(s.value, "sourceValue")}
			replacements = append(replacements, replacement)
		}
		if isNew || steps[i-1].target.target != s.target.target {
			target = map[string]any{}
			maps.Copy(target, s.target.value)
			delete(target, "fieldPaths")
			replacement["targets"] = append(list(replacement, "targets"), target)
		}
		target["fieldPaths"] = append(list(target, "fieldPaths"), s.target.fieldPath)
	}
	return replacements
}

// noteReplacementsInText finds the field paths that lead into JSON or YAML inside a string of a built object.
func (b *Build) noteReplacementsInText() {
	for _, s := range b.allSteps() {
		if s.target == nil || s.off {
			continue
		}
		kind, name := text(s.target.value, "select", "kind"), text(s.target.value, "select", "name")
		path := utils.SmarterPathSplitter(s.target.fieldPath, ".")
		if slices.ContainsFunc(b.objects, func(o Object) bool {
			isSelected := (kind == "" || kind == o.resource.GetKind()) && strings.Contains(o.resource.GetName(), name)
			return isSelected && leadsIntoText(o.resource.YNode(), path)
		}) {
			b.use(s.at(), "replacements.inside-text", "cannot replace a field of JSON or YAML inside a string")
		}
	}
}

// leadsIntoText reports whether a field path goes on after it has reached a string that holds a mapping or a list.
func leadsIntoText(n *kyaml.Node, path []string) bool {
	if len(path) == 0 {
		return false
	}
	if n.Kind == kyaml.ScalarNode {
		parsed, err := yamldoc.Parse(n.Value)
		return err == nil && parsed.Root != nil && parsed.Root.Kind != yamldoc.Scalar
	}
	index, err := strconv.Atoi(path[0])
	for i, child := range n.Content {
		isItem := n.Kind == kyaml.SequenceNode && (err != nil || i == index) && isItemNamed(child, path[0])
		isValue := n.Kind == kyaml.MappingNode && i%2 == 1 && n.Content[i-1].Value == path[0]
		if (isItem || isValue) && leadsIntoText(child, path[1:]) {
			return true
		}
	}
	return false
}

// isItemNamed reports whether an item meets a step such as [name=app]. Any other step accepts every item.
func isItemNamed(item *kyaml.Node, step string) bool {
	key, value, isFilter := strings.Cut(strings.Trim(step, "[]"), "=")
	if !isFilter {
		return true
	}
	found, _ := kyaml.NewRNode(item).GetString(key) // an item without the key does not match
	return found == value
}
