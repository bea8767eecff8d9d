package kubernetes

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/validation"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/matrix"
)

var invalidObject = &rule.Rule{
	ID:      "object-invalid",
	Summary: "A built-in object that the API server's validation refuses, in every version or in some",
	Breaks: "The server refuses a missing field, a value outside an enum, a bad name, label or port, a selector that misses its template, a mount " +
		"without a volume, a request above its limit, fields that exclude each other, and more. Objects before it have been applied by then. " +
		"Some values came later, such as `ReadWriteOncePod`, and some went, such as `TZ=` in a schedule.",
	Fix: "Follow the finding. If your servers turn on a feature gate that allows the value, say so under `featureGates` in `compatctl.yaml`.",
	Limitations: "It judges an object as if it were created, and cannot see admission webhooks or a cluster's settings. A stand-in for an unknown value " +
		"passes every check. It is a warning if a template leaves a field empty for users to fill, if the file looks like a patch, or if " +
		"the value looks like another tool's placeholder. Of a custom resource it reads only the `metadata`.",
	Evidence: "https://github.com/kubernetes/kubernetes/blob/v1.37.0/pkg/apis/core/validation/validation.go",
	Check: withServer(func(p *rule.Pass, server *matrix.Client) {
		appliers := newAppliers(p, server)
		for _, v := range verdicts(p.Set) {
			by := appliers.of(v.Object)
			if v.custom && (by.loose || v.Node.Get("metadata") == nil) && !hasCRD(p.Set, v.Object) {
				continue // it may be a program's own configuration
			}
			for _, f := range v.faults {
				if !f.Ignored && !slices.ContainsFunc(v.Lost, func(lost validation.LostField) bool { return causes(lost, f) }) {
					reportFault(p, server, v, f, by)
				}
			}
		}
	}),
}

func reportFault(p *rule.Pass, server *matrix.Client, v *verdict, f validation.Fault, by applier) {
	finding := rule.Finding{At: v.Document.At(f.Node), Message: describe(v, f), Fix: f.Fix, Detail: "The API server refuses the object."}
	if f.Gate != "" {
		finding.Message += " (feature gate " + f.Gate + ")"
		finding.Fix += declareGate
	}
	if f.Node.Len() > 0 {
		finding.At = v.Document.AtText(f.Node.Offset, f.Node.Offset+1)
	}
	if doubt := doubtAbout(p, v, f, by); doubt != "" {
		finding.Possible, finding.Detail = true, doubt
	}
	finding.Possible = finding.Possible || f.Novel && f.Versions&latest != 0 && beyondData(p, server)
	switch asked := askedMinors(p, server); {
	case f.Deferred:
		// One finding is enough, and for versions that refuse the object itself there is another.
		refusing := slices.IndexFunc(v.faults, func(other validation.Fault) bool {
			return !other.Deferred && other.Node == f.Node && other.Problem == f.Problem
		})
		if refusing >= 0 && (asked&f.Versions == 0 || asked&v.faults[refusing].Versions != 0) {
			return
		}
		finding.Possible, finding.Detail = true, "The StatefulSet is accepted, and the server refuses the pods or claims that are made from it."
		finding.Need, finding.Message = needWithout(server, f.Versions), "cannot run the object: "+finding.Message
	// A fault for every version that keeps the field is a defect, unless only versions that drop the field were asked for.
	case f.Versions != f.Reaches || f.Gate != "" || asked != 0 && asked&f.Versions == 0:
		broken := f.Versions
		if oldest := v.served.Lowest(); broken.Has(oldest) {
			broken |= 1<<oldest - 1 // so that the range reads <1.30, and not >=1.9 <1.30
		}
		finding.Need, finding.Message = needWithout(server, broken), "refuses the object: "+finding.Message
		if !finding.Possible {
			finding.Detail = ""
		}
	}
	p.Report(finding)
}

func describe(v *verdict, f validation.Fault) string {
	words := []string{f.Path}
	if f.Path == "" {
		words[0] = v.Show("kind")
	}
	if f.Quote {
		shown := v.Document.Show(f.Node)
		if f.Node.Type() == "string" {
			shown = strconv.Quote(shown)
		}
		words = append(words, shown)
	}
	return strings.Join(append(words, f.Problem), " ")
}

// doubtAbout returns a sentence that says why a fault is not certain, or "".
func doubtAbout(p *rule.Pass, v *verdict, f validation.Fault, by applier) string {
	d := v.Document
	switch {
	case v.incomplete:
		return "The API server refuses the object, unless the lines that a variable stands for change this."
	case f.Missing && artifact.Setting[*kube.ApplyFlags](p.Set) == nil && p.Set.Install == nil && isLeftToUsers(d, f):
		return "The API server refuses the object, unless users give a value for this."
	case f.Missing && by.name == "" && looksLikePatch(v):
		return "The API server refuses the object, unless it is a patch for one that exists."
	case f.Missing && by.loose && v.Name == "":
		return "The API server refuses the object, unless another tool completes it first."
	case f.Quote && by.name == "" && d.Origins(f.Node) == srcmap.Literal && foreignPlaceholder().MatchString(f.Node.Value):
		return "The API server refuses the object, unless another tool replaces this text first."
	case fitsWithShorterRelease(d, f):
		return "The API server refuses the object, unless the release has a shorter name than " + helm.DefaultRelease + "."
	case v.custom && f.Path == "metadata.name" && !hasCRD(p.Set, v.Object):
		return "The API server refuses the object if a CRD defines its kind."
	}
	return ""
}

// fitsWithShorterRelease reports whether a value is too long only because of the name that stands in for a chart's release.
func fitsWithShorterRelease(d *artifact.Document, f validation.Fault) bool {
	if d.File.Unit == nil {
		return false
	}
	if chart, isChart := d.File.Unit.Model.(*helm.Chart); !isChart || chart.User.Name != "" {
		return false
	}
	excess := f.Excess()
	return excess > 0 && excess <= strings.Count(f.Node.Value, helm.DefaultRelease)*(len(helm.DefaultRelease)-1)
}

// isLeftToUsers reports whether a field is empty because a template or a variable gave nothing.
func isLeftToUsers(d *artifact.Document, f validation.Fault) bool {
	at := d.At(f.Node)
	start, end := srcmap.LineAround(at.File.Source, at.Start, 1024)
	line := at.File.Source[start:end]
	return strings.Contains(line, "{{") || strings.Contains(line, "${")
}

// looksLikePatch reports whether an object seems to be only the changes to another.
func looksLikePatch(v *verdict) bool {
	spec := v.Node.Get("spec")
	return strings.Contains(strings.ToLower(v.Document.File.Name), "patch") || !hasContent(v) ||
		slices.ContainsFunc(v.Unknown, isDirective) ||
		slices.Contains([]string{"Deployment", "DaemonSet", "StatefulSet"}, v.Kind) && spec.Get("selector") == nil && spec.Get("template", "metadata", "labels") == nil
}

func hasContent(v *verdict) bool {
	for key := range v.Node.Entries() {
		if key.Value != "apiVersion" && key.Value != "kind" && key.Value != "metadata" {
			return true
		}
	}
	return false
}

// foreignPlaceholder matches what a tool that compatctl does not run may replace before the file is applied.
var foreignPlaceholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$[\w({]|\{\{|__\w+__|<[^<>]+>|%\w+%|@\w+@|^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$`)
})

// crdGroups holds the API groups that the CRDs among the files define.
type crdGroups map[string]bool

func hasCRD(set *artifact.Set, o *artifact.Object) bool {
	return artifact.Shared(set, func(set *artifact.Set) crdGroups {
		groups := crdGroups{}
		for o := range set.Objects() {
			if group := o.Node.Text("spec", "group"); o.Kind == "CustomResourceDefinition" && group != "" {
				groups[group] = true
			}
		}
		return groups
	})[groupOf(o.APIVersion)]
}
