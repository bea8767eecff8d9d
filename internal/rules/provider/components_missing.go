package provider

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var componentsMissing = &rule.Rule{
	ID:          "components-missing",
	Summary:     "A release without its components file",
	Breaks:      "`clusterctl init` cannot download the file. While this is the newest release, that fails for everyone who does not pin a version.",
	Fix:         "Attach the components file, under the name that earlier releases used.",
	Limitations: "It does not know which name users' configuration asks for, unless there is a previous release. `scan` does not run it.",
	Evidence:    source + "repository/components_client.go",
	Check:       eachProvider(checkComponents),
}

func checkComponents(p *rule.Pass, provider *capi.Provider, _ *matrix.Client) {
	for _, f := range provider.Components {
		if !slices.ContainsFunc(f.Documents, func(d *artifact.Document) bool { return !d.IsEmpty() }) {
			p.Report(rule.Finding{
				At: artifact.AtPath(f.Path), Message: "the components file is empty",
				Detail: "There is nothing to install.", Fix: "check the step that builds it",
			})
		}
	}
	if !mustBeWhole(p, provider, "its components") {
		return
	}
	finding := rule.Finding{
		At: artifact.AtPath(provider.Folder), Message: "the release has no components file",
		Detail: "clusterctl init cannot download it, and fails.", Fix: "add the components file to the release",
	}
	gone := goneSincePrevious(p, provider)
	if len(gone) == 0 && !slices.ContainsFunc(provider.Components, func(f *artifact.File) bool { return !capi.IsBundle(f) }) {
		p.Report(finding)
	}
	for _, f := range gone {
		name := path.Base(f.Name)
		finding.At = artifact.AtPath(filepath.Join(provider.Folder, name))
		finding.Message = "the release lacks " + name + ", which the previous one had"
		// The removal may be intended: clusterctl fetches a file with a non-standard name only from a configured URL,
		// and a minor release may drop one of several components files.
		nonStandard := capi.IsBundle(f) || !strings.HasSuffix(name, "-components.yaml")
		oneOfSeveral := !p.Patch && len(gone) < len(capi.ProviderOf(f).Components)
		finding.Possible = len(provider.Components) > 0 && (nonStandard || oneOfSeveral)
		p.Report(finding)
	}
}

func goneSincePrevious(p *rule.Pass, provider *capi.Provider) []*artifact.File {
	before := capi.Counterpart(p.Previous, p.Set, provider)
	if before == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(before.Components), func(old *artifact.File) bool {
		return slices.ContainsFunc(provider.Components, func(f *artifact.File) bool { return path.Base(f.Name) == path.Base(old.Name) })
	})
}
