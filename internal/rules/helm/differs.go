package helm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

var outputDiffers = &rule.Rule{
	ID:      "helm-output-differs",
	Summary: "Objects that differ, with no error, between versions of Helm that must work",
	Breaks: "Versions of Helm merge `null` in different ways, and one prints numbers differently. A default that is null, such as a " +
		"receiver with no settings, is gone for the newest. The install succeeds, and the program runs with another configuration.",
	Fix: "Write `{}` for a key that must be there and has no settings, and pipe numbers through `int64`.",
	Limitations: "It needs two versions or a range of Helm in `--client` or in `supports`. A field that is null for one version and absent " +
		"for another is the same to Kubernetes, and is left out; so are checksums, and a version that is printed on purpose.",
	Evidence: "https://github.com/helm/helm/blob/v4.2.0/pkg/chart/common/util/coalesce.go",
	Check:    eachChart(checkDifferences),
}

func checkDifferences(p *pass) {
	reported := map[artifact.Location]bool{}
	for _, r := range p.top.Renderings {
		variants := p.variantsToCompare(r)
		for i := 1; i < len(variants); i++ {
			usual, other := variants[0], variants[i]
			for _, d := range differences(usual, other) {
				at := d.at
				at.Document = nil // the finding is about both variants, so the engine must not confine it to one
				if reported[at] {
					continue
				}
				reported[at] = true
				if input := d.at.Input(); input != "" {
					d.message += " (from " + input + ")"
				}
				if r.Label != "" {
					d.message += " (with " + r.Label + ")"
				}
				p.Report(rule.Finding{
					At: at, Possible: true, Need: &rule.Need{Client: p.helm, Works: other.VersionsOf(helm.Client).Complement()}, Message: d.message,
					Detail: "Other versions that must work give another result, and none of them warns.", Fix: "write {} in place of a null, and pipe a number through int64",
				})
			}
		}
	}
}

// variantsToCompare returns, for one server, the variants that the asked versions of Helm give; that of the most first.
func (p *pass) variantsToCompare(r *helm.Rendering) []*artifact.Variant {
	count := func(v *artifact.Variant) int {
		return len(slices.DeleteFunc(slices.Clone(p.Asked[helm.Client]), func(asked matrix.Version) bool {
			return !v.VersionsOf(helm.Client).Contains(p.helm.JudgedAs(asked))
		}))
	}
	kubernetes := p.Set.Client(kube.Client)
	server := kubernetes.Newest()
	if asked := p.Asked[kube.Client]; len(asked) > 0 {
		server = kubernetes.JudgedAs(asked[len(asked)-1])
	}
	variants := slices.DeleteFunc(slices.Clone(r.Variants), func(v *artifact.Variant) bool {
		return v.Label != r.Label || !v.VersionsOf(kube.Client).Contains(server) || count(v) == 0
	})
	slices.SortStableFunc(variants, func(a, b *artifact.Variant) int { return count(b) - count(a) })
	return variants
}

type difference struct {
	at      artifact.Location
	message string
}

// differences returns the first difference in each object.
func differences(usual, other *artifact.Variant) []difference {
	own, theirs := objectsOnlyIn(other, usual), objectsOnlyIn(usual, other)
	var found []difference
	for _, o := range own {
		i := slices.IndexFunc(theirs, func(twin *artifact.Object) bool { return twin.Kind == o.Kind && twin.Name == o.Name })
		if i < 0 {
			found = append(found, difference{o.At("kind"), "renders a " + o.Show("kind") + " that other versions do not"})
			continue
		}
		twin := theirs[i]
		theirs = slices.Delete(theirs, i, i+1)
		switch a, b := firstDifference(o.Node, twin.Node); {
		case a != nil && b != nil:
			found = append(found, difference{whereTextsPart(o.Document, a, b), "renders another value in this " + o.Show("kind")})
		case a != nil:
			found = append(found, difference{o.Document.At(a), "adds a field to this " + o.Show("kind")})
		case b != nil:
			found = append(found, difference{twin.Document.At(b), "leaves a field out of this " + o.Show("kind")})
		}
	}
	for _, o := range theirs {
		found = append(found, difference{o.At("kind"), "does not render this " + o.Show("kind")})
	}
	return found
}

func objectsOnlyIn(v, other *artifact.Variant) []*artifact.Object {
	var objects []*artifact.Object
	for _, d := range v.Documents {
		if !slices.Contains(d.Variants, other) {
			objects = append(objects, d.Objects...)
		}
	}
	return objects
}

// whereTextsPart points into a long value, such as a configuration file, at the first byte that differs.
func whereTextsPart(d *artifact.Document, a, b *yamldoc.Node) artifact.Location {
	if a.Style != yamldoc.Block {
		return d.At(a)
	}
	same := 0
	for same < min(len(a.Value), len(b.Value))-1 && a.Value[same] == b.Value[same] {
		same++
	}
	offset := d.OffsetIn(a, same)
	return d.AtText(offset, offset+1)
}

var printedVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`v?\d+\.\d+\.\d+`) })

// firstDifference returns the first nodes that differ. One is nil where the other is a key that its mapping lacks.
func firstDifference(a, b *yamldoc.Node) (inA, inB *yamldoc.Node) {
	switch {
	case isBlank(a) && isBlank(b):
	case a.Kind != b.Kind, a.Kind == yamldoc.Sequence && a.Len() != b.Len():
		return a, b
	case a.Kind == yamldoc.Scalar:
		x, xErr := strconv.ParseFloat(a.Value, 64)
		y, yErr := strconv.ParseFloat(b.Value, 64)
		isSameNumber := xErr == nil && yErr == nil && x == y && a.Type() != yamldoc.String
		if !isSameNumber && printedVersion().ReplaceAllString(a.Value, "") != printedVersion().ReplaceAllString(b.Value, "") {
			return a, b
		}
	case a.Kind == yamldoc.Sequence:
		for i, item := range a.Items() {
			if inA, inB = firstDifference(item, b.Items()[i]); inA != nil || inB != nil {
				return inA, inB
			}
		}
	default:
		return firstDifferentEntry(a, b)
	}
	return nil, nil
}

func firstDifferentEntry(a, b *yamldoc.Node) (inA, inB *yamldoc.Node) {
	for key, value := range a.Entries() {
		switch twin := b.Get(key.Value); {
		case strings.Contains(key.Value, "checksum"), twin == nil && isBlank(value):
		case twin == nil:
			return key, nil
		default:
			if inA, inB = firstDifference(value, twin); inA != nil || inB != nil {
				return inA, inB
			}
		}
	}
	for key, value := range b.Entries() {
		if a.Get(key.Value) == nil && !isBlank(value) {
			return nil, key
		}
	}
	return nil, nil
}

// isBlank reports whether a node is null, or a mapping of nothing but such.
func isBlank(n *yamldoc.Node) bool {
	for _, value := range n.Entries() {
		if !isBlank(value) {
			return false
		}
	}
	return n.Type() == yamldoc.Null || n.Kind == yamldoc.Mapping
}
