package kustomize

import (
	"slices"

	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/rule"
)

var needsFlag = &rule.Rule{
	ID:      "kustomize-flag",
	Summary: "A kustomization that builds only with a flag",
	Breaks: "A file outside the kustomization's folder needs `--load-restrictor LoadRestrictionsNone`, and `helmCharts` needs `--enable-helm`. " +
		"`kubectl apply -k` has neither flag. Flux always reads such files and never runs Helm. Argo CD takes both from `kustomize.buildOptions`.",
	Fix: "Give the other folder a kustomization and name the folder. Render a chart beforehand, or with a HelmRelease.",
	Limitations: "It cannot see which flags kustomize is given. It takes `--enable-helm` for granted there, and a file outside is an error only " +
		"if kustomize was named; waive the rule if you pass the flag. For Argo CD it warns unless the repository sets the option.",
	Evidence: source + "api/internal/loader/loadrestrictions.go",
	Check:    checkFlags,
}

// flagCapabilities holds, for each flag, the capabilities of a client that always sets it and of one that can be told to.
var flagCapabilities = map[string]struct{ always, optional string }{
	kustomize.NoLoadRestrictor: {"build.reads-outside", "build.may-read-outside"},
	kustomize.EnableHelm:       {"build.runs-helm", "build.may-run-helm"},
}

func checkFlags(p *rule.Pass) {
	for b, host := range hosted(p) {
		for _, flag := range b.Flags {
			capabilities := flagCapabilities[flag.Name]
			if !host.With(capabilities.always).IsEmpty() || slices.Contains(b.GivenFlags, flag.Name) {
				continue
			}
			finding := rule.Finding{
				At: flag.At, Need: &rule.Need{Client: host}, Possible: b.Conditional,
				Message: "cannot build this: " + flag.Reason,
				Detail:  "That needs " + flag.Name + ", and there is no way to pass it.", Fix: "name a folder with a kustomization instead of the file",
			}
			if flag.Name == kustomize.EnableHelm {
				finding.Fix = "render the chart beforehand"
			}
			if !host.With(capabilities.optional).IsEmpty() {
				finding.Message = "needs " + flag.Name + ": " + flag.Reason
				finding.Detail = "Without the flag the build stops."
				finding.Fix += ", or pass the flag"
				finding.Possible = finding.Possible || host.IsServer() || len(p.Asked[host.Name()]) == 0
			}
			if host.IsServer() { // a need of a server is shown only to those who name it
				finding.Need = nil
				finding.Message = host.DisplayName() + " " + finding.Message
			}
			p.Report(finding)
		}
	}
}
