package installing

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
)

// VariableUnset is exported because the search for working versions must ignore it: only a value fixes it.
var VariableUnset = &rule.Rule{
	ID:      "variable-unset",
	Summary: "A required variable that has no value",
	Breaks: "clusterctl stops at the first provider that lacks one. In an upgrade, some versions find out only after they have " +
		"scaled the controllers to zero, and leave them so.",
	Fix:         "Export the variable, in upper case, or write it as a top-level key of clusterctl's config file. Empty counts as set.",
	Limitations: "It does not know whether a value is right. " + onlyCheck,
	Evidence:    source + "yamlprocessor/simple_processor.go",
	Check:       checkVariablesSet,
}

const stopsAtUnset = `clusterctl stops with "value for variables […] is not set".`

func checkVariablesSet(p *rule.Pass) {
	if capi.GenerationOf(p.Set) != nil {
		for _, f := range p.Set.Files {
			reportUnset(p, f, "the template", stopsAtUnset)
		}
	}
	eachTarget(func(p pass, target *capi.Target) {
		detail := stopsAtUnset
		if p.Upgrade && p.has("upgrade.scales-down-first") && !p.MigratesCRDs {
			detail += " By then it has scaled the controllers to zero."
		}
		for _, f := range target.Provider.Components {
			reportUnset(p.Pass, f, target.Label, detail)
		}
	})(p)
}

func reportUnset(p *rule.Pass, f *artifact.File, subject, detail string) {
	if f.Template == nil {
		return
	}
	for _, v := range capi.Unset(p.Set, f) {
		message := fmt.Sprintf("%s needs a value for %s", subject, v.Name)
		if upper := strings.ToUpper(v.Name); upper != v.Name {
			message += ", which the environment must have as " + upper
		}
		p.Report(rule.Finding{
			At: f.At(v.Uses[0].Start, v.Uses[0].End), Message: message, Detail: detail,
			Fix: "export it, or set it in clusterctl's config file",
		})
	}
}
