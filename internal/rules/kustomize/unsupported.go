package kustomize

import (
	"cmp"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var unsupported = &rule.Rule{
	ID:      "kustomize-unsupported",
	Summary: "A field or a form of a kustomization that a version does not have yet, or no longer",
	Breaks: "The build stops, often with an error that names another field. kubectl, Flux and Argo CD each have their own copy of kustomize, " +
		"so `replacements` fails in an older `kubectl apply -k`, and file names under `patches` fail in a newer one.",
	Fix:         "Use a form that all the versions have, or build with one version of kustomize and publish the result.",
	Limitations: "It follows all local bases and components. It knows the fields of every version, but only those changes of behaviour that the data lists.",
	Evidence:    source + "api/types/kustomization.go",
	Check: func(p *rule.Pass) {
		reportUses(p, false, fixFor)
		reportHostsWithout(p)
	},
}

var fixes = map[string]string{
	"resources.folder":          "list the folder under bases, which every version takes",
	"bases.file":                "list the file under resources",
	"patches.objects":           "use patchesStrategicMerge or patchesJson6902, which every version takes",
	"patches.file-names":        "write path: before each file name, or move them to patchesStrategicMerge",
	"patches.inline-text":       "put the patch in a file",
	"patches.several-documents": "give each document an entry of its own",
	"patches.unknown-options":   "remove the option, which never had an effect",
	"replacements.wildcard":     "name each item by its index or as [name=value]",
	"replacements.absent-field": "correct the path, or set options.create",
	"replacements.inside-text":  "replace the whole string, or a part of it with options.delimiter",
	"resources.repeated-keys":   "remove one of the keys",
	"build.empty":               "write resources: []",
}

func fixFor(use kustomize.Use) string {
	return cmp.Or(fixes[use.Capability], "do without the field, or publish the built objects")
}

// reportHostsWithout reports the versions of a client that have no kustomize at all.
func reportHostsWithout(p *rule.Pass) {
	reported := map[*matrix.Client]bool{}
	for b, host := range hosted(p) {
		works := artifact.HostVersions(host, kustomize.Client, matrix.All())
		if reported[host] || b.Conditional || host.Known().Minus(works).Finals().IsEmpty() {
			continue
		}
		reported[host] = true
		p.Report(rule.Finding{
			At: b.At, Need: &rule.Need{Client: host, Works: works}, Message: "cannot build a kustomization",
			Detail: "It has no flag -k.", Fix: "apply the output of kustomize build",
		})
	}
}
