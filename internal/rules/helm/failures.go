package helm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// Each failure of a rendering belongs to one rule.
type failureFilter func(*helm.Failure, helm.Need) bool

func isAboutObject(f *helm.Failure, _ helm.Need) bool {
	return f.Kind == helm.Execution && (strings.HasPrefix(f.Lacks, objectPrefix) || f.Lacks == chartIsMap)
}

func isAboutTplText(f *helm.Failure, _ helm.Need) bool {
	return f.Kind == helm.Execution && strings.HasPrefix(f.Message, "the text for tpl uses")
}

func isAboutSchema(f *helm.Failure, _ helm.Need) bool { return f.Kind == helm.Schema }

func isAboutValues(f *helm.Failure, need helm.Need) bool {
	return f.Kind == helm.Merging || (f.Kind == helm.Required || f.Kind == helm.Fail) && f.Lacks == "" && !isGuard(f, need)
}

func checkFailures(p *pass) {
	others := []failureFilter{isAboutObject, isAboutTplText, isAboutSchema, isAboutValues, isGuard}
	p.reportFailures(func(f *helm.Failure, need helm.Need) bool {
		return !slices.ContainsFunc(others, func(is failureFilter) bool { return is(f, need) })
	})
	for _, r := range p.top.Renderings {
		for _, entry := range r.Unchecked {
			p.NotChecked(entry.At.Path, entry.What, entry.Why)
		}
	}
}

// reportFailures reports some failures of all renderings, each once.
func (p *pass) reportFailures(belongs failureFilter) {
	type key struct {
		at           artifact.Location
		name, broken string
	}
	reported := map[key]bool{}
	for _, r := range p.top.Renderings {
		for _, f := range r.Failures {
			for _, need := range f.Needs(p.Asked) {
				if k := (key{f.At, f.Name, need.Works.String()}); belongs(f, need) && !reported[k] {
					reported[k] = p.reportFailure(r, f, need)
				}
			}
		}
	}
}

// reportFailure reports whether it has made a finding.
func (p *pass) reportFailure(r *helm.Rendering, f *helm.Failure, need helm.Need) bool {
	finding := describe(f, need)
	finding.Optional = r.Use == artifact.Optional
	finding.Possible = need.Possible || f.Follows || r.Use == artifact.Conditional || f.OnCluster && (need.Client == nil || need.Client.Name() == kube.Client)
	// A value that is required only for some servers is still just a value that the user has to give.
	asks := f.AsksForValue || f.Kind == helm.Required && need.Client != nil && need.Client.Name() == kube.Client
	switch {
	case asks && p.top.User.Complete && r.Label == "":
	case asks && (!f.IsNew || f.OnCluster || r.Use == artifact.Conditional), !asks && f.Follows && need.Client == nil:
		if r.Label == "" || r.Use == artifact.Optional && f.IsNew {
			p.listAsUnchecked(r, f, asks)
		}
		return false
	case asks:
		finding.Possible = finding.Possible || f.Kind == helm.Required || r.Label != ""
	}
	if need.Client != nil {
		finding.Need = &rule.Need{Client: need.Client, Works: need.Works}
		// Defaults that fail on today's version are a mistake, and not a bound that somebody chose.
		finding.Need.WarnIfUnrequested = !need.Works.Contains(need.Client.Newest()) && f.Kind != helm.Fail
		if p.Set.Install != nil && need.Client == p.helm {
			finding.Fix = "use Helm " + need.Works.Intersect(p.helm.Known()).Finals().String() + ", or change the values"
		}
	}
	if r.Label != "" {
		finding.Message += " (with " + r.Label + ")"
	}
	p.Report(finding)
	return true
}

func (p *pass) listAsUnchecked(r *helm.Rendering, f *helm.Failure, asks bool) {
	what, why := "the template", "it fails without values that were not given: "+f.Message
	missing := p.top.MissingDependencies()
	switch {
	case !asks && len(missing) > 0 && strings.HasPrefix(f.Message, "no template is named"):
		entry := rule.Unchecked{
			Path: missing[0].Document.File.Path, What: "the templates that use a missing dependency",
			Why: "they include a named template that the chart itself does not define",
		}
		if !slices.Contains(p.Unchecked, entry) {
			p.NotChecked(entry.Path, entry.What, entry.Why)
		}
		return
	case !asks && len(missing) > 0:
		why = "it fails, perhaps only because a dependency is missing: " + f.Message
	case asks && f.Kind == helm.Schema:
		what, why = "what depends on "+f.Name, "the schema asks for it; give it with -f or --set"
	case asks && f.Kind == helm.Required:
		what, why = "what depends on "+cmp.Or(f.Name, "a required value"), "the chart asks for it; give it with -f or --set"
	case asks && f.OnCluster:
		why = "it calls fail" + quoted(f) + ", which may depend on what the cluster has"
	case asks:
		why = "it calls fail" + quoted(f) + "; give the values that it asks for with -f or --set"
	}
	if r.Label != "" {
		what += " with " + r.Label
	}
	p.NotChecked(f.At.Path, what, why)
}

// quoted returns the start of the chart's own message, to follow a sentence.
func quoted(f *helm.Failure) string {
	if message := strings.Join(strings.Fields(f.Message), " "); message != "" {
		return ` with "` + artifact.Shorten(message) + `"`
	}
	return ""
}

func describe(f *helm.Failure, need helm.Need) rule.Finding {
	finding := rule.Finding{At: f.At, Detail: "Helm stops there, and installs nothing.", Fix: fixFor(f.Lacks)}
	lead := "the template cannot be executed: "
	if need.Client != nil {
		lead = "cannot execute the template: "
		if need.Client.Name() == kube.Client {
			lead = "makes the template fail: "
		}
	}
	switch {
	case isGuard(f, need):
		finding.Message, finding.Detail, finding.Fix = "is refused by the chart's own guard", "The chart stops with its own message.", "lower the guard"
	case f.Kind == helm.Schema:
		finding.Message, finding.Fix = f.Message, cmp.Or(finding.Fix, "correct the value, or the schema")
		if need.Client != nil {
			finding.Message = "refuses the chart: " + f.Message
		}
	case f.Kind == helm.Required:
		finding.Message = lead + cmp.Or(f.Name, "a value") + " is required, and is not set"
		finding.Fix = cmp.Or(finding.Fix, "give the value")
	case f.Kind == helm.Fail:
		finding.Message, finding.Fix = lead+"it calls fail"+quoted(f), cmp.Or(finding.Fix, "change the values, or the test before the fail")
	case f.Kind == helm.Merging:
		finding.Message, finding.Fix = lead+f.Message, "give a subchart a map of values"
	default:
		finding.Message, finding.Fix = lead+f.Message, cmp.Or(finding.Fix, "correct the action, or the value that it reads")
		if f.Name != "" && !strings.Contains(f.Message, f.Name) {
			finding.Message += " (from " + f.Name + ")"
		}
	}
	if f.Lacks == shortCircuit {
		finding.Detail = "These versions evaluate every operand of and and or. " + finding.Detail
	}
	return finding
}

const shortCircuit = "execute.short-circuit"

// fixFor returns the form that versions without a capability take too, or "".
func fixFor(lacks string) string {
	switch lacks {
	case shortCircuit:
		return "nest one if in another, or write (.a).b"
	case "compare.nil", "compare.any-type", "compare.map-with-nil":
		return `give the value a default, or test it with kindIs "invalid"`
	case grammarPrefix + "range-integer":
		return "write range until N"
	case grammarPrefix + "infix":
		return "put the function first, as in and (a) (b)"
	case "tpl.any-context":
		return `pass $, or add "Template" $.Template to the dict`
	case chartIsMap:
		return "use a field of Chart.yaml, with a capital first letter"
	}
	if name, isObject := strings.CutPrefix(lacks, objectPrefix); isObject {
		return "do without ." + name
	}
	return ""
}

// failsAt reports whether a rendering fails on the line of a location, so that reading it has nothing to add.
func (p *pass) failsAt(at artifact.Location) bool {
	start, end := srcmap.LineAround(at.File.Source, at.Start, 1024)
	for _, r := range p.top.Renderings {
		for _, f := range r.Failures {
			if f.Kind == helm.Execution && !f.Follows && f.At.File == at.File && f.At.Start <= end && f.At.End >= start {
				return true
			}
		}
	}
	return false
}
