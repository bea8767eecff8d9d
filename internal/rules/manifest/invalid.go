package manifest

import (
	"regexp"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

var invalidYAML = &rule.Rule{
	ID:      "yaml-invalid",
	Summary: "A document that is not YAML once it is expanded",
	Breaks: "Clients substitute in the raw text and parse afterwards, so a template may be valid only after expansion, or only before. " +
		"The client refuses the file, and often names the wrong line.",
	Fix: "Correct the marked line. Put a variable in quotes if its value may hold YAML punctuation.",
	Limitations: "A variable without a value is tried as a plain word and as nothing, and the fault counts only if neither avoids it. " +
		"Give real values with `--set` to check those. The same goes for an action in a Go template.",
	Evidence: "https://github.com/ionos-cloud/cluster-api-provider-proxmox/commit/03179efd80c4",
	Check: func(p *rule.Pass) {
		dialects := sync.OnceValue(func() map[*matrix.Client][]artifact.DialectRange {
			byClient := map[*matrix.Client][]artifact.DialectRange{}
			for _, client := range p.Set.Expanders() {
				byClient[client] = artifact.Dialects(client)
			}
			return byClient
		})
		for d := range p.Set.Documents() {
			if d.Fault != nil {
				reportFault(p, d, dialects())
			} else {
				reportValidOnlyIfEmpty(p, d)
			}
		}
	},
}

func reportFault(p *rule.Pass, d *artifact.Document, dialects map[*matrix.Client][]artifact.DialectRange) {
	if d.Fault.Message == yamldoc.BadMerge && d.Mapped.Origins(d.Fault.Offset, d.Fault.Offset+1)&srcmap.StandIn != 0 {
		p.NotChecked(d.File.Path, "a document that merges a variable with <<", "its value is not known")
		return
	}
	finding := rule.Finding{
		At: d.AtText(d.Fault.Offset, d.Fault.Offset), Possible: d.Unsettled, Message: "invalid YAML: " + d.Fault.Message,
		Detail: "The client refuses the file.", Fix: "correct the YAML",
	}
	if d.File.Role == artifact.Manifest && d.File.Installer == "" && strings.HasPrefix(strings.TrimPrefix(d.Text[max(d.Fault.Offset-1, 0):], "{"), "% ") {
		finding.Possible = true
		finding.Detail = "It looks like a Jinja template. If it is applied as it is, the client refuses it."
	}
	if glued, found := gluedToKey(d); found {
		finding.At = d.AtSpan(glued)
		finding.Message = "invalid YAML: the trim marker removes the space after the colon"
		finding.Fix = "write {{ without the dash"
	}
	if d.File.Template == nil {
		if mayBeExpanded(p.Set, d) {
			finding.Possible = true
			finding.Detail = "It is valid once its ${…} is expanded, but no client that expands was named."
			finding.Fix = "name the client that takes the file with --client"
		}
		p.Report(finding)
		return
	}
	if supplied, found := suppliedNear(d); found && d.ParsesWith(subst.Current, subst.Values(nil)) {
		// The parser's own words would say which characters the value holds.
		finding.At = d.File.At(supplied.SourceStart, supplied.SourceEnd)
		finding.Message = "the value of " + supplied.Name + " makes the YAML invalid"
		finding.Fix = "quote the placeholder, or change the value"
		p.Report(finding)
		return
	}
	for _, client := range p.Set.Expanders() {
		if works := versionsThatParse(p, d, dialects[client]); !works.IsEmpty() {
			finding.Need = &rule.Need{Client: client, Works: works, WarnIfUnrequested: true}
			finding.Message = "expands this to invalid YAML: " + d.Fault.Message
			p.Report(finding)
		}
	}
	if finding.Need == nil {
		p.Report(finding)
	}
}

// mayBeExpanded reports whether a broken document would be valid after substitution, in a file whose client is not known.
func mayBeExpanded(set *artifact.Set, d *artifact.Document) bool {
	taken := d.File.Verbatim || d.File.Installer == kops.Client || set.Client(manifest.Kubectl) != nil || set.Client(kops.Client) != nil
	return !taken && strings.Contains(d.Text, "${") && d.ParsesWith(subst.Current, set.Values)
}

// gluedToKey looks for "key: {{- .Value }}" on the line of the fault or the one before.
func gluedToKey(d *artifact.Document) (srcmap.Span, bool) {
	start, end := srcmap.LineAround(d.Text, d.Fault.Offset, 512)
	start, _ = srcmap.LineAround(d.Text, max(start-1, 0), 512)
	for _, s := range d.Mapped.Touching(start, end) {
		lineStart, _ := srcmap.LineAround(d.Text, s.Start, 512)
		before := d.Text[lineStart:s.Start]
		if strings.HasPrefix(s.Name, "{{-") && s.Start < s.End && d.Text[s.Start] > ' ' && strings.HasSuffix(before, ":") && !strings.Contains(before, ": ") {
			return s, true
		}
	}
	return srcmap.Span{}, false
}

// suppliedNear returns the last supplied value that starts on or before the line of the fault, else the first.
func suppliedNear(d *artifact.Document) (near srcmap.Span, found bool) {
	for _, s := range d.Mapped.Spans {
		if s.Origin&srcmap.Supplied != 0 && (!found || s.Start <= d.Fault.Offset) {
			near, found = s, true
		}
	}
	return near, found
}

var plainPlaceholder = regexp.MustCompile(`\$\{[A-Z0-9_]+\}`)

func versionsThatParse(p *rule.Pass, d *artifact.Document, dialects []artifact.DialectRange) matrix.Set {
	var works matrix.Set
	// Every dialect makes the same of a text that has only plain placeholders and no supplied value.
	source := d.AtText(0, len(d.Text))
	rest := plainPlaceholder.ReplaceAllString(d.File.Source[source.Start:source.End], "")
	if !strings.ContainsAny(rest, `$\`) && d.Mapped.Origins(0, len(d.Text))&srcmap.Supplied == 0 {
		return works
	}
	for _, dialect := range dialects {
		if dialect.Dialect != subst.Current && d.ParsesWith(dialect.Dialect, p.Set.Values) {
			works = works.Union(dialect.Versions)
		}
	}
	return works
}

// reportValidOnlyIfEmpty warns of "key: ${X}" above a line that is indented too far, and of "key:${X}",
// which parse if X is empty.
func reportValidOnlyIfEmpty(p *rule.Pass, d *artifact.Document) {
	for _, s := range d.Emptied {
		if before := d.Text[:s.Start]; strings.HasSuffix(before, ": ") || strings.HasSuffix(before, ":") {
			p.Report(rule.Finding{
				At: d.AtSpan(s), Possible: true,
				Message: "the YAML is valid only if " + s.Name + " is empty",
				Detail:  "With a plain word as its value, the client refuses the file.",
				Fix:     "check the space before the placeholder, what follows it, and the indentation of the next line",
			})
		}
	}
}
