package substitution

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
)

var neverExpanded = &rule.Rule{
	ID:      "subst-never-expanded",
	Summary: "A placeholder in a file that goes to kubectl, which expands nothing",
	Breaks:  "kubectl, and GitOps tools that apply files as they are, send `${…}` to the cluster. In a string it is accepted, and fails later.",
	Fix:     "Expand the file first, with `clusterctl generate provider` or `clusterctl generate yaml`, or publish a file without placeholders.",
	Limitations: "In an ordinary manifest, `${…}` is usually meant for a shell or the application. There the rule reports only " +
		"names, images and flags. It runs only when `kubectl` is named.",
	Evidence: "https://github.com/kubernetes-sigs/cluster-api/issues/13146",
	Check:    checkNeverExpanded,
}

func checkNeverExpanded(p *rule.Pass) {
	kubectl := p.Set.Client(manifest.Kubectl)
	// A project's own tool may have begun to expand only in some version.
	partialExpanders := slices.DeleteFunc(p.Set.Expanders(), func(c *matrix.Client) bool {
		return c.Known().Minus(c.With(artifact.SubstVariables)).Finals().IsEmpty()
	})
	for _, f := range p.Set.Files {
		if !f.IsApplied() || len(f.Documents) == 0 || !strings.Contains(f.Source, "${") {
			continue
		}
		template := f.Template
		if template == nil {
			var err error
			if template, err = subst.Parse(f.Source, subst.Current); err != nil {
				p.NotChecked(f.Path, "placeholders", "${…} is "+err.Error())
				continue
			}
		}
		raw := partialExpanders
		if kubectl != nil && (f.Template == nil || !slices.ContainsFunc(p.Set.Clients, artifact.TakesBareNames)) { // else it gets envsubst's output
			raw = append(slices.Clip(raw), kubectl)
		}
		for _, client := range raw {
			for _, placeholder := range template.Placeholders {
				reportRaw(p, client, f, placeholder)
			}
		}
		if kubectl == nil && f.Template == nil && !f.Verbatim && slices.ContainsFunc(template.Placeholders, func(placeholder *subst.Placeholder) bool {
			return subst.IsPlainName(placeholder.Name) && isField(f.PlaceOf(placeholder.Start))
		}) {
			p.NotChecked(f.Path, "${…}", "it is not a Cluster API file; name the client that takes it with --client")
		}
	}
}

// isField reports whether a place is an ordinary value, where no later program is likely to expand text.
func isField(place artifact.Place) bool { return !place.IsInert() && !place.InScript() }

func reportRaw(p *rule.Pass, client *matrix.Client, f *artifact.File, placeholder *subst.Placeholder) {
	place := f.PlaceOf(placeholder.Start)
	var possible bool
	switch {
	case place.IsInert(), place.ShellOwns(placeholder.Name):
		return
	case f.Role != artifact.Manifest, f.Template != nil && artifact.Expands(client):
	case !isField(place), len(place.Path) > 0 && (place.Path[0] == "data" || place.Path[0] == "stringData") && !capi.IsClusterAPI(f):
		return
	case capi.IsClusterAPI(f), place.Under("image"), place.Under("metadata", "name"), place.Under("metadata", "namespace"):
	case place.InArgument():
		possible = true
	default:
		return
	}
	at := f.At(placeholder.Start, placeholder.End)
	p.Report(rule.Finding{
		At: at, Need: rule.Needs(client, artifact.SubstVariables), Possible: possible,
		Message: "leaves " + at.Text() + " unexpanded" + where(place), Detail: consequence(place),
		Fix: "expand the file first, for example with clusterctl generate yaml",
	})
}
