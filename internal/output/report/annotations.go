package report

import (
	"crypto/rand"
	"fmt"
	"io"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
)

// annotationsShown is how many annotations of each level GitHub shows for a step.
const annotationsShown = 10

var (
	annotationLevels = map[result.Severity]string{result.Error: "error", result.Warning: "warning", result.Note: "notice"}
	escapeData       = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty   = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeAnnotations writes workflow commands, and then the text report for the log.
func writeAnnotations(w io.Writer, r *result.Report, options Options) error {
	var b strings.Builder
	for _, severity := range severities {
		findings := causesFirst(r.Findings, severity)
		shown := findings
		if len(findings) > annotationsShown {
			shown = findings[:annotationsShown-1]
		}
		for _, f := range shown {
			b.WriteString(annotation(f, options.Root))
		}
		if len(shown) < len(findings) {
			b.WriteString(Command(annotationLevels[severity], fmt.Sprintf("%d more are not annotated; see the log or the summary.", len(findings)-len(shown))))
		}
	}
	// The text quotes from users' files, and the runner must not take a quoted line for a command.
	token := rand.Text()
	b.WriteString("::stop-commands::" + token + "\n")
	if err := writeText(&b, r, Options{}); err != nil {
		return err
	}
	b.WriteString("::" + token + "::\n")
	_, err := io.WriteString(w, b.String())
	return err
}

// causesFirst orders the findings of one severity so that each cause is shown before any is repeated.
func causesFirst(findings []result.Finding, severity result.Severity) []result.Finding {
	var first, repeats []result.Finding
	for _, group := range fold(findings) {
		if group[0].Severity != severity {
			continue
		}
		first = append(first, group[0])
		for _, f := range group[1:] {
			if f.Severity != result.Note {
				repeats = append(repeats, f)
			}
		}
	}
	return append(first, repeats...)
}

func annotation(f result.Finding, root string) string {
	properties := "file=" + escapeProperty.Replace(withoutControls(repositoryPath(root, f.File)))
	if f.Line > 0 {
		properties += fmt.Sprintf(",line=%d", f.Line)
		if f.EndLine > f.Line { // GitHub takes columns only within one line
			properties += fmt.Sprintf(",endLine=%d", f.EndLine)
		} else {
			properties += fmt.Sprintf(",col=%d,endColumn=%d", f.Column, max(f.Column, f.EndColumn-1))
		}
	}
	lines := append([]string{f.Message}, advice(f)...)
	for i, line := range lines {
		lines[i] = Printable(shortenLists(line))
	}
	return fmt.Sprintf("::%s %s,title=%s::%s\n", annotationLevels[f.Severity], properties,
		escapeProperty.Replace("compatctl: "+f.Rule), escapeData.Replace(strings.Join(lines, "\n")))
}

// Command returns a workflow command that annotates the run as a whole. level is error, warning or notice.
func Command(level, message string) string {
	return fmt.Sprintf("::%s title=compatctl::%s\n", level, escapeData.Replace(strings.TrimSuffix(Lines(message), "\n")))
}
