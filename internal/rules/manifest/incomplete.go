package manifest

import (
	"path"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var incompleteObject = &rule.Rule{
	ID:      "object-incomplete",
	Summary: "A document without `apiVersion` or `kind`, or one that is not meant for a cluster",
	Breaks:  "No client can apply it. The usual cause is a stray `---` inside an object, or a build tool's message in the output.",
	Fix:     "Add the missing key, or remove the stray text.",
	Limitations: "Outside a provider's own files the document may not be meant for a cluster, so there the finding is a warning, " +
		"unless `check` is given a `kubectl apply` that reads it.",
	Evidence: splitter,
	Check:    checkComplete,
}

// toolGroups are the API groups of files that look like objects, and that only a client reads.
var toolGroups = []string{"kustomize.config.k8s.io", "kubeadm.k8s.io", "kind.x-k8s.io"}

func checkComplete(p *rule.Pass) {
	for d := range p.Set.Documents() {
		if d.Root == nil || hasDummyLine(d) {
			continue
		}
		finding := rule.Finding{
			At: d.At(d.Root), Possible: d.File.Role == artifact.Manifest && !p.Set.AsGiven,
			Detail: "The client cannot apply it.", Fix: "complete the object, or remove the stray text or ---",
		}
		if d.Root.Kind != yamldoc.Mapping {
			finding.Message = "the document is not an object"
			p.Report(finding)
		}
		for _, o := range d.Objects {
			finding.At = o.At()
			switch {
			case o.Kind == "":
				finding.Message = "the object has no kind"
			case o.APIVersion == "":
				finding.Message = "the object has no apiVersion"
			case p.Set.AsGiven && slices.Contains(toolGroups, path.Dir(o.APIVersion)):
				finding.Message = "a " + o.Show("kind") + " is a tool's input, and no server has that kind"
				finding.Fix = "keep it out of the files that are applied; apply a kustomization with -k"
			default:
				continue
			}
			p.Report(finding)
		}
	}
}

// hasDummyLine reports whether a variable without a value may hold what seems to be missing.
func hasDummyLine(d *artifact.Document) bool {
	for _, s := range d.Mapped.Spans {
		if s.Origin&srcmap.StandIn != 0 && d.StartsLine(s.Start) {
			return true
		}
	}
	return d.HasDummyValue(d.Root.Get("kind")) || d.HasDummyValue(d.Root.Get("apiVersion"))
}
