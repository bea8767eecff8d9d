package manifest

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var incompleteObject = &rule.Rule{
	ID:          "object-incomplete",
	Summary:     "A document without `apiVersion` or `kind`",
	Breaks:      "No client can apply it. The usual cause is a stray `---` inside an object, or a build tool's message in the output.",
	Fix:         "Add the missing key, or remove the stray text.",
	Limitations: "Outside a provider's own files the document may not be meant for a cluster, so there the finding is a warning.",
	Evidence:    splitter,
	Check:       checkComplete,
}

func checkComplete(p *rule.Pass) {
	for d := range p.Set.Documents() {
		if d.Root == nil || hasDummyLine(d) {
			continue
		}
		finding := rule.Finding{
			At: d.At(d.Root), Possible: d.File.Role == artifact.Manifest,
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
