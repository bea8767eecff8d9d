// Package kubernetes holds the rules about what versions of the API server refuse, drop or ignore.
package kubernetes

import (
	"iter"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// Rules is the family.
var Rules = []*rule.Rule{
	notServed, unknownAPI, deprecatedAPI, invalidObject, unknownField, droppedField, repeatedKey, tooLarge, ignoredAnnotation, nodeLabel,
}

// withServer makes a check that runs if there are objects for a server to take.
func withServer(check func(*rule.Pass, *matrix.Client)) func(*rule.Pass) {
	return func(p *rule.Pass) {
		if server := p.Set.Client(kube.Client); server != nil {
			check(p, server)
		}
	}
}

func apiOf(o *artifact.Object) string { return o.APIVersion + "." + o.Kind }

// hasOwnType reports whether the author wrote the object's apiVersion and kind, so that they may be judged and shown.
func hasOwnType(o *artifact.Object) bool {
	if o.APIVersion == "" || o.Kind == "" {
		return false
	}
	origins := o.Document.Origins(o.Node.Get("apiVersion")) | o.Document.Origins(o.Node.Get("kind"))
	return origins&srcmap.StandIn == 0
}

// part is a built-in object, or the pod template in one, which counts as a Pod.
type part struct {
	kind     string
	node     *yamldoc.Node
	document *artifact.Document
}

// Where a pod template, or a job template, lies in its object.
var templatePaths = []struct {
	kind string
	path []string
}{
	{"Pod", []string{"template"}},
	{"Pod", []string{"spec", "template"}},
	{"Job", []string{"spec", "jobTemplate"}},
	{"Pod", []string{"spec", "jobTemplate", "spec", "template"}},
}

func parts(set *artifact.Set, server *matrix.Client) iter.Seq[part] {
	return func(yield func(part) bool) {
		for o := range set.Objects() {
			if _, builtIn := server.Capability("api." + apiOf(o)); !builtIn {
				continue
			}
			for _, each := range partsOf(o) {
				if !yield(each) {
					return
				}
			}
		}
	}
}

func partsOf(o *artifact.Object) []part {
	found := []part{{o.Kind, o.Node, o.Document}}
	for _, template := range templatePaths {
		if n := o.Node.Get(template.path...); n != nil {
			found = append(found, part{template.kind, n, o.Document})
		}
	}
	return found
}

// entries yields the key and value of each field at a path such as spec.containers[].envFrom.
func entries(n *yamldoc.Node, path string) iter.Seq2[*yamldoc.Node, *yamldoc.Node] {
	return func(yield func(key, value *yamldoc.Node) bool) { visit(n, path, yield) }
}

func visit(n *yamldoc.Node, path string, yield func(key, value *yamldoc.Node) bool) bool {
	step, rest, deeper := strings.Cut(path, ".")
	name, isList := strings.CutSuffix(step, yamldoc.ItemStep)
	key, value := n.Entry(name)
	switch {
	case value == nil:
		return true
	case !deeper:
		return yield(key, value)
	case !isList:
		return visit(value, rest, yield)
	}
	for _, item := range value.Items() {
		if !visit(item, rest, yield) {
			return false
		}
	}
	return true
}

// byKind returns what follows PREFIX.KIND. in the names of the server's capabilities.
func byKind(server *matrix.Client, prefix string) map[string][]string {
	found := map[string][]string{}
	for _, name := range server.Capabilities(prefix) {
		kind, rest, _ := strings.Cut(strings.TrimPrefix(name, prefix), ".")
		found[kind] = append(found[kind], rest)
	}
	return found
}
