package substitution

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// rejectedBy names the versions that parse placeholders, and so reject a file with a malformed one.
func rejectedBy(client *matrix.Client) string {
	return client.Name() + " " + client.With(artifact.SubstDefaults).Finals().String() +
		` rejects the whole file with "bad substitution" or "missing closing brace", and names no line.`
}

var syntax = &rule.Rule{
	ID:      "subst-syntax",
	Summary: "A `${` that cannot be parsed, such as `${a-b}` or `${list[@]}`",
	Breaks: "A client that supports defaults and other operators parses the whole file, comments and descriptions included. One `${` that it cannot read " +
		"fails the file, with a message that names no line. The earliest clusterctl releases copy the text, which is harmless only where no value was meant.",
	Fix:         "Use letters, digits and `_` in names, and `:=` for a default. Write `$${` for a `${` that must stay.",
	Limitations: "It reports the first 50 in a file.",
	Evidence:    "https://github.com/drone/envsubst/blob/179042472c46/parse/parse.go",
	Check: func(p *rule.Pass) {
		for f, client := range templates(p) {
			if artifact.TakesBareNames(client) {
				continue // it copies what it cannot parse, so that is left for another program
			}
			for _, fault := range f.Template.Errors {
				need := &rule.Need{Client: client, WarnIfUnrequested: true}
				if place := f.PlaceOf(fault.Start); place.IsInert() || place.InScript() {
					need.Works = client.With(artifact.SubstDefaults).Complement()
				}
				at := f.At(fault.Start, fault.End)
				p.Report(rule.Finding{
					At: at, Need: need, Message: "cannot expand " + at.Text() + ": " + fault.Reason,
					Detail: rejectedBy(client),
					Fix:    "correct the placeholder, or write $${ if the text must stay",
				})
			}
		}
	},
}
