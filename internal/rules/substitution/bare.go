package substitution

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

var bareName = &rule.Rule{
	ID:      "subst-bare-name",
	Summary: "A variable, often a bare `$NAME`, that is meant for another program, which GNU envsubst blanks",
	Breaks: "envsubst replaces every `$NAME`, and one that is not set by nothing. It has no escape. " +
		"A script loses its own variables, an nginx configuration its `$host`, and a patch its `$patch`, all without a message.",
	Fix: "Tell envsubst which names to replace: `envsubst '$IMAGE $TAG'`.",
	Limitations: "It cannot see envsubst's argument, so it only warns. It passes over a name that was given with `--set`, " +
		"an upper-case name outside a script, and `${NAME}` unless the script sets it: those are likely meant for envsubst. It reports each name once in a file.",
	Evidence: "https://www.gnu.org/software/gettext/manual/html_node/envsubst-Invocation.html",
	Check:    checkBareNames,
}

func checkBareNames(p *rule.Pass) {
	for f, client := range templates(p) {
		if !artifact.TakesBareNames(client) {
			continue
		}
		template, _ := subst.Parse(f.Source, subst.GNU) // nothing nests, so it cannot fail
		for _, v := range template.Variables {
			if _, isGiven := p.Set.Values(v.Name); isGiven {
				continue
			}
			i := slices.IndexFunc(v.Uses, func(use *subst.Placeholder) bool {
				place := f.PlaceOf(use.Start)
				hasBraces := f.Source[use.Start+1] == '{'
				isForOther := place.ShellOwns(v.Name) || !hasBraces && (!subst.IsPlainName(v.Name) || place.InScript())
				return isForOther && !place.IsInert()
			})
			if i < 0 {
				continue
			}
			at := f.At(v.Uses[i].Start, v.Uses[i].End)
			p.Report(rule.Finding{
				At: at, Need: &rule.Need{Client: client, Works: client.With(artifact.SubstBareNames).Complement()}, Possible: true,
				Message: "replaces " + at.Text() + ", by nothing unless it is set",
				Detail:  "Nothing reports an error, and the program that was to read the variable never sees it.",
				Fix:     "name the variables to replace, as in envsubst '$IMAGE $TAG'",
			})
		}
	}
}
