package substitution

import (
	"regexp"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

var escapes = &rule.Rule{
	ID:      "subst-escape",
	Summary: "The escape `$${NAME}`, which the first clients do not have",
	Breaks: "A client without escapes demands a value for `NAME` in `$${NAME}` and writes a `$` before it. " +
		"Any other `$$` stays doubled, and a shell reads that as its process id.",
	Fix:         "In a script, write `$NAME` without braces, which no version touches. Or stop supporting those clients.",
	Limitations: "It cannot tell whether a `$$` without braces was meant as an escape, so that is a warning.",
	Evidence:    processor,
	Check:       checkEscapes,
}

var escaped = regexp.MustCompile(`^\$\$(?:\{\s*(\w+)\s*\}|(\{)[^}\n]{0,80}\}?|[\w(]\w*)`)

func checkEscapes(p *rule.Pass) {
	for f, client := range templates(p) {
		for _, offset := range f.Template.Escapes {
			match := escaped.FindStringSubmatch(f.Source[offset:min(offset+256, len(f.Source))])
			if match == nil {
				continue
			}
			name := match[1]
			demands := name != "" && subst.IsPlainName(name)
			inert := f.PlaceOf(offset).IsInert()
			// In a comment only the demand matters, and only if nothing else makes it.
			if v := f.Template.Variable(name); inert && (!demands || v != nil && v.Required) {
				continue
			}
			if artifact.TakesBareNames(client) && (inert || name == "") {
				continue
			}
			at := f.At(offset, offset+len(match[0]))
			finding := rule.Finding{
				At: at, Need: rule.Needs(client, artifact.SubstDefaults), Possible: inert || name+match[2] == "",
				Message: "does not read " + at.Text() + " as an escape",
				Detail:  "Both dollar signs stay in the text, and a shell reads them as its process id.",
				Fix:     "write a single $ and no braces",
			}
			if artifact.TakesBareNames(client) {
				finding.Possible = true
				finding.Detail = "It replaces the variable, and leaves the first dollar sign before the value."
				finding.Fix = "name the variables to replace, as in envsubst '$IMAGE $TAG'"
			} else if demands {
				finding.Detail = `It stops with "value for variables [...] is not set", or, given a value, writes a $ before it.`
			}
			p.Report(finding)
		}
	}
}
