package immutable

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// conditions holds what Field.When may name: the updates to which a row applies.
var conditions = map[string]func(Update) bool{
	"suspended":     isSuspended,
	"not-suspended": func(u Update) bool { return !isSuspended(u) },
	"elastic":       isElastic,
	"not-elastic":   func(u Update) bool { return !isElastic(u) },
	"not-gated":     func(u Update) bool { return u.Old.Node.Get("spec", "schedulingGates").Len() == 0 },

	"has-cluster-ip": hasClusterIP,
	"not-headless":   func(u Update) bool { return hasClusterIP(u) && !u.bothHave("None", "spec", "clusterIP") },
	"load-balancer":  func(u Update) bool { return u.bothHave("LoadBalancer", "spec", "type") },
	"local-load-balancer": func(u Update) bool {
		return u.bothHave("LoadBalancer", "spec", "type") && u.bothHave("Local", "spec", "externalTrafficPolicy")
	},

	"shrinks": shrinks,
	"grows":   func(u Update) bool { return compareSizes(requestOf(u.New), requestOf(u.Old)) > 0 },

	// A claim may give its class in a beta annotation, from where it may be copied or moved to storageClassName.
	"no-class-annotation": func(u Update) bool { return classAnnotation(u.Old) == nil },
	"class-not-copied":    func(u Update) bool { return classAnnotation(u.Old) != nil && !copiesClass(u) },
	"class-not-moved":     func(u Update) bool { return classAnnotation(u.New) != nil || !copiesClass(u) },

	// A volume's node affinity may move from a beta label to the stable one.
	"no-beta-labels": func(u Update) bool { return !mentions(u.Old.Node.Get("spec", "nodeAffinity"), "beta.kubernetes.io/") },

	"marked-immutable": func(u Update) bool { return u.Old.Node.Get("immutable").IsTrue() },
	"same-api-version": func(u Update) bool { return u.bothHave(u.Old.Node.Text("apiVersion"), "apiVersion") },
}

func (u Update) bothHave(text string, keys ...string) bool {
	return u.Old.Node.Text(keys...) == text && u.New.Node.Text(keys...) == text
}

func isSuspended(u Update) bool { return u.Old.Node.Get("spec", "suspend").IsTrue() }

// isElastic reports whether a Job is indexed, and its completions move together with its parallelism.
func isElastic(u Update) bool {
	spec := u.New.Node.Get("spec")
	parallelism := spec.Text("parallelism")
	if parallelism == "" {
		parallelism = "1"
	}
	return spec.Text("completionMode") == "Indexed" && spec.Text("completions") == parallelism
}

func hasClusterIP(u Update) bool {
	return !slices.ContainsFunc([]Object{u.Old, u.New}, func(o Object) bool {
		kind := o.Node.Get("spec", "type")
		return kind.Text() == "ExternalName" || o.isUnknown(kind)
	})
}

// classAnnotation returns nil if a claim has none.
func classAnnotation(claim Object) *yamldoc.Node {
	n := claim.Node.Get("metadata", "annotations", "volume.beta.kubernetes.io/storage-class")
	if n.Type() == yamldoc.Null {
		return nil
	}
	return n
}

// copiesClass reports whether a claim gains a storageClassName with the class that its annotation gave.
func copiesClass(u Update) bool {
	annotation, name := classAnnotation(u.Old), u.New.Node.Get("spec", "storageClassName")
	if annotation == nil || name.Type() == yamldoc.Null || u.Old.Node.Get("spec", "storageClassName").Type() != yamldoc.Null {
		return false
	}
	return annotation.Text() == name.Text() || u.Old.isUnknown(annotation) || u.New.isUnknown(name)
}

func requestOf(claim Object) string {
	return claim.Node.Text("spec", "resources", "requests", "storage")
}

// shrinks leaves out a claim whose expansion has failed: it may go back to anything above its capacity.
func shrinks(u Update) bool {
	request := requestOf(u.New)
	return compareSizes(request, requestOf(u.Old)) < 0 && compareSizes(request, u.Old.Node.Text("status", "capacity", "storage")) <= 0
}

// compareSizes returns 0 if either is not a quantity.
func compareSizes(a, b string) int {
	first, isFirst := quantity(a)
	second, isSecond := quantity(b)
	if !isFirst || !isSecond {
		return 0
	}
	return first.Cmp(second)
}

// quantity refuses an exponent of three digits or more, since arithmetic on it takes unbounded time.
func quantity(text string) (resource.Quantity, bool) {
	if i := strings.IndexAny(text, "eE"); len(text) > 64 || i >= 0 && len(strings.TrimLeft(text[i+1:], "+-")) > 2 {
		return resource.Quantity{}, false
	}
	q, err := resource.ParseQuantity(text)
	return q, err == nil
}

func mentions(n *yamldoc.Node, text string) bool {
	if n == nil {
		return false
	}
	for child := range n.Children() {
		if mentions(child, text) {
			return true
		}
	}
	return strings.Contains(n.Value, text)
}
