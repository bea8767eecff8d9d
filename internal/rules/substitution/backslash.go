package substitution

import (
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

var backslashes = &rule.Rule{
	ID:      "subst-backslash",
	Summary: "`\\\\` or `\\/`, from which some clients drop a backslash",
	Breaks: "The earliest clusterctl releases that support `${NAME:=default}` turn `\\\\` into `\\` and `\\/` into `/` anywhere in a file, even one without variables. " +
		"A pattern or a Windows path changes silently. In double quotes the result may not be YAML, and then the finding is an error.",
	Fix:         "Use single quotes or a block scalar, where one backslash is enough, or a character class such as `[.]` or `[/]`.",
	Limitations: "It cannot tell whether the text was written for those clients on purpose. It reports the first pair of each value.",
	Evidence:    "https://github.com/drone/envsubst/blob/efdb65b94e5a/parse/scan.go",
	Check:       checkBackslashes,
}

var dropBackslashes = strings.NewReplacer(`\\`, `\`, `\/`, `/`)

func checkBackslashes(p *rule.Pass) {
	for f, client := range templates(p) {
		if !strings.Contains(f.Source, `\\`) && !strings.Contains(f.Source, `\/`) {
			continue
		}
		dropping, err := subst.Parse(f.Source, subst.Dialect{Operators: true})
		if err != nil {
			continue // the loader has refused the file already
		}
		next := 0 // one finding for each value
		for _, offset := range dropping.Escapes {
			if offset < next || f.Source[offset] != '\\' {
				continue
			}
			if place := f.PlaceOf(offset); place.Scalar != nil {
				next = place.Document.At(place.Scalar).End
				reportBackslash(p, client, place, f.At(offset, offset+2))
			}
		}
	}
}

func reportBackslash(p *rule.Pass, client *matrix.Client, place artifact.Place, at artifact.Location) {
	finding := rule.Finding{
		At: at, Need: rule.Needs(client, artifact.SubstKeepsBackslashes), Possible: !breaksQuotes(place),
		Message: "drops the first character of " + at.Text(),
		Detail:  "The value changes without a message, so a pattern or a path means something else.",
		Fix:     "write the value so that it needs no such pair, for example in single quotes",
	}
	if !finding.Possible {
		finding.Detail = "What remains is not valid in double quotes, and the file is refused."
	} else if place.InDescription() {
		return
	}
	p.Report(finding)
}

func breaksQuotes(place artifact.Place) bool {
	if place.Scalar.Style != yamldoc.DoubleQuoted {
		return false
	}
	written := place.Document.Text[place.Scalar.Offset:place.Document.End(place.Scalar)]
	parsed, err := yamldoc.Parse("- " + dropBackslashes.Replace(written))
	return err == nil && parsed.Fault != nil
}
