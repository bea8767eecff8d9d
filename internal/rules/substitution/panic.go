package substitution

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
)

var panics = &rule.Rule{
	ID:      "subst-panic",
	Summary: "A substring that crashes the client, such as `${NAME:0:-2}`",
	Breaks: "Every client that supports substrings panics on a negative length. The earlier of them also panic when the offset " +
		"lies past the end of the value, which includes `${NAME:1:2}` with `NAME` not set. Users see a Go stack trace.",
	Fix:         "Cut the end off with `${NAME%??}`, and give an offset no length: `${NAME:1}`.",
	Limitations: "It does not know users' values. A panic that a long enough value avoids is a warning.",
	Evidence:    "https://github.com/drone/envsubst/blob/efdb65b94e5a/funcs.go",
	Check:       checkPanics,
}

// crash is a placeholder on which some versions panic.
type crash struct {
	start, end int
	certain    bool
}

func checkPanics(p *rule.Pass) {
	for f, client := range templates(p) {
		if !slices.ContainsFunc(f.Template.Placeholders, takesSubstring) {
			continue
		}
		affected := map[crash]matrix.Set{}
		for _, dialect := range artifact.Dialects(client) {
			for _, c := range crashes(f.Source, dialect.Dialect, p.Set.Values) {
				affected[c] = affected[c].Union(dialect.Versions)
			}
		}
		for c, versions := range affected {
			at := f.At(c.start, c.end)
			finding := rule.Finding{
				At: at, Need: &rule.Need{Client: client, Works: versions.Complement(), WarnIfUnrequested: true}, Possible: !c.certain,
				Message: "panics on " + at.Text(), Detail: `Users see a Go stack trace with "slice bounds out of range".`,
				Fix: "cut with % or #, or give the substring no length",
			}
			if !c.certain {
				finding.Message += " when the variable is not set or too short"
			}
			p.Report(finding)
		}
	}
}

func takesSubstring(p *subst.Placeholder) bool {
	return p.Operator == ":" && len(p.Args) == 2 ||
		slices.ContainsFunc(p.Args, func(arg subst.Arg) bool { return arg.Nested != nil && takesSubstring(arg.Nested) })
}

// crashes expands twice. A panic with long values for all that are not supplied is certain;
// one that comes only when they are empty is possible. Past the limit on expansion, no more are found.
func crashes(source string, dialect subst.Dialect, supplied subst.Lookup) []crash {
	template, err := subst.Parse(source, dialect)
	if err != nil {
		return nil // the loader has refused the file already
	}
	long := strings.Repeat("x", 1024)
	_, always, _ := template.Expand(func(name string) (string, bool) {
		if value, set := supplied(name); set {
			return value, true
		}
		return long, true
	})
	var found []crash
	certain := map[*subst.Placeholder]bool{}
	for _, c := range always {
		found = append(found, crash{c.At.Start, c.At.End, true})
		certain[c.At] = true
	}
	_, unset, _ := template.Expand(supplied)
	for _, c := range unset {
		if v := template.Variable(c.At.Name); !certain[c.At] && c.Origin&srcmap.StandIn != 0 && (v == nil || !v.Required) {
			found = append(found, crash{c.At.Start, c.At.End, false})
		}
	}
	return found
}
