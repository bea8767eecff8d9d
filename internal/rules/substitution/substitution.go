// Package substitution holds the rules about ${…} that some version of a client does not expand as today's does.
package substitution

import (
	"iter"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// Rules is the family.
var Rules = []*rule.Rule{defaults, operators, names, escapes, syntax, panics, backslashes, dollarInValue, bareName, neverExpanded}

const processor = "https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.7/cmd/clusterctl/client/yamlprocessor/simple_processor.go"

// templates yields each file with each client that expands it.
func templates(p *rule.Pass) iter.Seq2[*artifact.File, *matrix.Client] {
	return func(yield func(*artifact.File, *matrix.Client) bool) {
		for _, client := range p.Set.Expanders() {
			for _, f := range p.Set.Files {
				if f.Template != nil && !yield(f, client) {
					return
				}
			}
		}
	}
}

// reportUnexpanded reports the matching placeholders, which only versions that support defaults and other operators expand.
// Text that is left in a comment, or left for the shell that it was meant for, breaks nothing.
func reportUnexpanded(p *rule.Pass, fix string, matches func(*subst.Placeholder) bool) {
	for f, client := range templates(p) {
		for _, placeholder := range f.Template.Placeholders {
			if !matches(placeholder) {
				continue
			}
			place := f.PlaceOf(placeholder.Start)
			if place.IsInert() || place.ShellOwns(placeholder.Name) {
				continue
			}
			// envsubst expands names in any case, and what it leaves in a script is there for the shell.
			isBare := artifact.TakesBareNames(client)
			if isBare && (placeholder.Operator == "" || place.InScript()) {
				continue
			}
			at := f.At(placeholder.Start, placeholder.End)
			p.Report(rule.Finding{
				At: at, Need: rule.Needs(client, artifact.SubstDefaults), Fix: fix,
				Message: "leaves " + at.Text() + " unexpanded" + where(place), Detail: consequence(place),
				Possible: !subst.IsPlainName(placeholder.Name) && (isBare || place.InScript()) || isBare && !placeholder.GivesDefault(),
			})
		}
	}
}

func where(place artifact.Place) string {
	if place.InArgument() {
		return " in a container argument"
	}
	return ""
}

// consequence says what users see when a placeholder stays where it is.
func consequence(place artifact.Place) string {
	switch {
	case place.InArgument():
		return "The install reports success, and the container gets that text as its argument: it misreads the flag or crash-loops."
	case place.InScript():
		return "Nothing reports an error, and the script or file gets that text in place of the value."
	case place.Under("image"):
		return "That text is not an image name, so the pod never starts."
	case place.Under("metadata", "name"), place.Under("metadata", "namespace"):
		return "That text is not a valid name, so the API server refuses the object."
	case slices.Contains(place.Path, "data") && place.Document.Root.Text("kind") == "Secret":
		return "That text is not base64, so the API server refuses the Secret."
	case place.Scalar != nil && place.Scalar.Style == yamldoc.Plain && place.Scalar.Type() != yamldoc.String:
		return "The field gets that text as a string, and is refused if it wants a number or a boolean."
	}
	return "The object gets that text in place of the value, and setting the variable changes nothing."
}
