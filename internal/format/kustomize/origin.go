package kustomize

import (
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// The library keeps no positions. So the origin of a place in a built object is searched for afterwards, and only for
// the places that findings point at: in the object's resource, then in the patches, then in the kustomizations.

// hop is one step from a mapping or a list down to one of its values.
type hop struct {
	key   *yamldoc.Node // nil for an item
	index int
	value *yamldoc.Node
}

// written is a node in a source file.
type written struct {
	document *artifact.Document
	node     *yamldoc.Node
}

func (w written) at() artifact.Location { return w.document.At(w.node) }

// search looks for the origin of one node of a built object.
type search struct {
	*Build

	object *yamldoc.Node
	path   []hop
	isKey  bool // the place is the last hop's key, not its value
}

// originOf returns where a range of a built object's text was written.
func (b *Build) originOf(o Object, start, end int) artifact.Location {
	built, err := yamldoc.Parse(o.Text)
	if err != nil || built.Root == nil {
		return b.At
	}
	s := search{Build: b, object: built.Root}
	s.descend(start, start == end)
	found, isExact := s.find()
	if found.document == nil {
		return b.At
	}
	wanted := s.wanted()
	if !isExact || wanted.Kind != yamldoc.Scalar || start <= wanted.Offset && end >= built.End(wanted) {
		return found.at()
	}
	// A part of a scalar. It is found by its visible characters, which do not depend on how the scalar is written.
	indexes := built.IndexesIn(wanted, []int{start, end})
	part := strings.TrimRight(wanted.Value[indexes[0]:indexes[1]], " \t\r\n")
	offset := indexes[0] + strings.LastIndex(found.node.Value, wanted.Value)
	return within(found.document, found.node, offset, offset+len(part))
}

// descend finds the path to the node at an offset. A list or a mapping has an empty range at its start.
func (s *search) descend(offset int, mayBeCollection bool) {
	for n := s.object; n.Len() > 0; {
		var next hop
		for i := range n.Len() {
			candidate := hop{index: i}
			if n.Kind == yamldoc.Mapping {
				candidate.key, candidate.value = n.EntryAt(i)
			} else {
				candidate.value = n.Items()[i]
			}
			if candidate.value.Offset <= offset || candidate.key != nil && candidate.key.Offset <= offset {
				next = candidate
			}
		}
		if next.value == nil || mayBeCollection && n.Offset == offset {
			return
		}
		s.path = append(s.path, next)
		if offset < next.value.Offset {
			s.isKey = true
			return
		}
		n = next.value
	}
}

// wanted returns the built node whose origin is searched for.
func (s *search) wanted() *yamldoc.Node {
	switch {
	case len(s.path) == 0:
		return s.object
	case s.isKey:
		return s.path[len(s.path)-1].key
	}
	return s.path[len(s.path)-1].value
}

// find returns the origin. If it is not exact, it is the nearest place in the object's resource.
func (s *search) find() (found written, isExact bool) {
	steps := s.allSteps()
	resource := s.resourceOf(steps)
	var nearest written
	if resource.document != nil {
		node, isExact := s.follow(resource.node, s.path)
		nearest = written{resource.document, node}
		if isExact {
			return nearest, true
		}
	}
	slices.Reverse(steps) // the last change wins
	steps = slices.DeleteFunc(steps, func(step *step) bool { return step.off })
	for _, step := range steps {
		if found := s.inPatch(step); found.document != nil {
			return found, true
		}
	}
	for _, step := range steps {
		if found := s.inSetting(step); found.document != nil {
			return found, true
		}
	}
	if generator := s.generatorOf(steps); generator != nil && nearest.document == nil {
		return s.inGenerator(generator)
	}
	return nearest, false
}

// follow goes down a path from a written node as far as it can, and reports whether it arrives at the wanted text.
func (s *search) follow(n *yamldoc.Node, path []hop) (*yamldoc.Node, bool) {
	for i, h := range path {
		var key, value *yamldoc.Node
		if h.key != nil {
			key, value = n.Entry(h.key.Value)
		} else {
			value = sameItem(n, h)
		}
		switch {
		case value == nil:
			return n, false
		case i == len(path)-1 && s.isKey:
			return key, true
		}
		n = value
	}
	wanted := s.wanted()
	return n, n.Kind == wanted.Kind && (n.Value == wanted.Value || n.Type() == yamldoc.Null && wanted.Type() == yamldoc.Null)
}

// sameItem returns the item of a written list that became a built one. Patches add and reorder items.
func sameItem(items *yamldoc.Node, built hop) *yamldoc.Node {
	var best *yamldoc.Node
	bestScore := 0
	for i, item := range items.Items() {
		name := item.Text("name")
		if name != "" && !strings.Contains(built.value.Text("name"), name) {
			continue
		}
		score := 2 * likeness(item, built.value)
		if i == built.index && (score > 0 || item.Len() == 0) {
			score++
		}
		if score > bestScore {
			best, bestScore = item, score
		}
	}
	return best
}

// likeness counts the scalars that two nodes have in the same places.
func likeness(a, b *yamldoc.Node) int {
	if a == nil || b == nil || a.Kind != b.Kind {
		return 0
	}
	if a.Kind == yamldoc.Scalar && a.Value == b.Value {
		return 1
	}
	count := 0
	for key, value := range a.Entries() {
		count += likeness(value, b.Get(key.Value))
	}
	for i, item := range a.Items()[:min(len(a.Items()), b.Len())] {
		count += likeness(item, b.Items()[i])
	}
	return count
}

// resourceOf returns the resource that the object was built from: of those of its kind, the one whose name is the
// longest part of the object's, and then the most similar.
func (s *search) resourceOf(steps []*step) written {
	var best written
	var bestScore []int
	for _, step := range steps {
		if step.off || step.field != "resources" && step.field != "bases" {
			continue
		}
		for _, o := range s.objectsOf(step) {
			if o.Kind != s.object.Text("kind") {
				continue
			}
			score := []int{0, 0}
			if strings.Contains(s.object.Text("metadata", "name"), o.Name) {
				score[0] = len(o.Name)
			} else if s.generatorOf(steps) != nil {
				continue
			}
			score[1] = likeness(o.Node, s.object)
			if slices.Compare(score, bestScore) > 0 {
				best, bestScore = written{o.Document, o.Node}, score
			}
		}
	}
	return best
}

func (b *Build) objectsOf(s *step) []*artifact.Object {
	var documents []*artifact.Document
	if s.chart != nil {
		documents = s.chart.documents
	} else {
		for _, f := range s.files {
			documents = append(documents, b.tree.Documents(f)...)
		}
	}
	var objects []*artifact.Object
	for _, d := range documents {
		objects = append(objects, d.Objects...)
	}
	return objects
}

func (s *search) inPatch(step *step) written {
	kind, name := s.object.Text("kind"), s.object.Text("metadata", "name")
	if !strings.HasPrefix(step.field, "patches") || !mayMatch(text(step.value, "target", "kind"), kind) || !mayMatch(text(step.value, "target", "name"), name) {
		return written{}
	}
	for _, f := range step.files {
		for _, d := range s.tree.Documents(f) {
			for _, operation := range slices.Backward(d.Root.Items()) {
				if node := s.inOperation(operation); node != nil {
					return written{d, node}
				}
			}
			isForIt := lookUp(step.value, "target") != nil || d.Root.Text("kind") == kind && mayMatch(d.Root.Text("metadata", "name"), name)
			if node, isExact := s.follow(d.Root, s.path); isForIt && isExact && len(s.path) > 0 {
				return written{d, node}
			}
		}
	}
	return written{}
}

// mayMatch reports whether a selector's text may have selected what is now called built. A pattern may select anything.
func mayMatch(selector, built string) bool {
	return strings.Contains(built, selector) || strings.ContainsAny(selector, `*+?|[(`)
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// inOperation returns the node of a JSON patch's operation that gave the wanted one, or nil.
func (s *search) inOperation(operation *yamldoc.Node) *yamldoc.Node {
	pointer := strings.Split(operation.Text("path"), "/")[1:]
	value := operation.Get("value")
	if value == nil || len(pointer) == 0 || len(pointer) > len(s.path) {
		return nil
	}
	for i, token := range pointer {
		key := s.path[i].key
		_, notIndex := strconv.Atoi(token)
		if key != nil && key.Value != pointerEscapes.Replace(token) || key == nil && token != "-" && notIndex != nil {
			return nil
		}
	}
	if len(pointer) == len(s.path) && s.isKey {
		return operation.Get("path")
	}
	if node, isExact := s.follow(value, s.path[len(pointer):]); isExact {
		return node
	}
	return nil
}

// settingFields are those whose own text ends up in objects.
var settingFields = []string{"namespace", "labels", "commonLabels", "commonAnnotations", "replicas", "images", "imageTags", "generatorOptions"}

// inSetting returns the scalar of a field such as commonLabels that has the wanted text.
func (s *search) inSetting(step *step) written {
	wanted := s.wanted()
	if !slices.Contains(settingFields, step.field) || wanted.Text() == "" {
		return written{}
	}
	for queue := []*yamldoc.Node{step.node}; len(queue) > 0; queue = slices.AppendSeq(queue[1:], queue[0].Children()) {
		if queue[0].Text() == wanted.Value {
			return written{step.document, queue[0]}
		}
	}
	return written{}
}

// generatorOf returns the step that generated the object, or nil.
func (s *search) generatorOf(steps []*step) *step {
	var best *step
	for _, step := range steps {
		name := text(step.value, "name")
		isIt := strings.EqualFold(step.field, s.object.Text("kind")+"Generator") && strings.Contains(s.object.Text("metadata", "name"), name)
		if isIt && (best == nil || len(name) > len(text(best.value, "name"))) {
			best = step
		}
	}
	return best
}

// inGenerator returns the file or the literal behind a ConfigMap's value. For a Secret it returns only the generator,
// so that no excerpt shows the data.
func (s *search) inGenerator(generator *step) (found written, isExact bool) {
	value := s.wanted().Text()
	if generator.field == "configMapGenerator" && value != "" && !s.isKey {
		for _, f := range generator.files {
			if f.Source == value {
				whole := &artifact.Document{Document: &yamldoc.Document{Text: value}, File: f, Mapped: srcmap.Verbatim(value)}
				return written{whole, &yamldoc.Node{Value: value}}, true
			}
		}
		for _, literal := range get(generator.node, "literals").Items() {
			if strings.HasSuffix(literal.Text(), "="+value) {
				return written{generator.document, literal}, true
			}
		}
	}
	return written{generator.document, get(generator.node, "name")}, false
}
