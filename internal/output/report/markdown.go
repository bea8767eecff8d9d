package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/output/markdown"
)

// The report must fit a pull request comment, which may have 65,536 characters and is the tightest of
// GitHub's limits. Findings get most of the room, and each other list a little.
const (
	findingsBytes = 38_000
	unitsBytes    = 9_000
	listBytes     = 3_000
)

func writeMarkdown(w io.Writer, r *result.Report, options Options) error {
	_, err := io.WriteString(w, Markdown(r, options))
	return err
}

// Markdown returns the report for a step summary or a comment. It needs no log or annotation beside it.
func Markdown(r *result.Report, options Options) string {
	var b strings.Builder
	fmt.Fprintf(&b, "## compatctl: %s\n\n", r.Verdict)
	if r.Release != "" {
		b.WriteString("Release " + markdown.Code(r.Release))
		if r.Previous != "" {
			b.WriteString(", after " + markdown.Code(r.Previous))
		}
		b.WriteString(": ")
	}
	b.WriteString(tally(r) + ".\n\n")
	if len(r.Units) > 0 {
		b.WriteString(unitTable(r, options.Root))
	} else {
		b.WriteString(clientTable(r.Clients))
	}
	b.WriteString(markdownRemedies(r.Remedies))
	b.WriteString(markdownFindings(r.Findings, options.Root))
	if line := inheritedLine(r); line != "" {
		b.WriteString("**Inherited:** " + markdown.Text(line) + ".\n\n")
	}
	b.WriteString(markdownList("Waived", waivedLines(r.Waived), func(line string) string { return line }))
	b.WriteString(markdownList("Providers", r.Providers, providerLine))
	b.WriteString(markdownList("Notices", r.Notices, func(line string) string { return line }))
	b.WriteString(markdownList("Not checked", foldUnchecked(r), uncheckedLine))
	b.WriteString(markdownList("Skipped files", skippedLines(r), func(line string) string { return line }))
	return strings.TrimRight(b.String(), "\n") + "\n"
}

func clientTable(clients []result.Client) string {
	if len(clients) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("| Client | Works with | Minimum | Must work |\n|---|---|---|---|\n")
	for _, c := range clients {
		required := ""
		if c.Required != "" {
			required = markdown.Cell(c.Required) + " (" + markdown.Prose(c.RequiredBy) + ")"
		}
		fmt.Fprintf(&b, "| %s | %s | %s | %s |\n", markdown.Text(c.Name), markdown.Cell(c.Compatible), cmp.Or(markdown.Text(c.Minimum), "–"), cmp.Or(required, "–"))
	}
	return b.String() + "\n"
}

func markdownRemedies(remedies []result.Remedy) string {
	var parts []string
	for _, remedy := range remedies {
		part := "**Way out:** " + prose(remedy.Text) + "\n\n"
		if remedy.Command != "" {
			part += markdown.Block(Printable(remedy.Command)) + "\n"
		}
		parts = append(parts, part)
	}
	return fit(parts, listBytes)
}

var severityTitles = map[result.Severity]string{result.Error: "Errors", result.Warning: "Warnings", result.Note: "What sets the bounds"}

func markdownFindings(findings []result.Finding, root string) string {
	var parts []string
	var last result.Severity
	for _, group := range fold(findings) {
		title := ""
		if severity := group[0].Severity; severity != last {
			title, last = "### "+severityTitles[severity]+"\n\n", severity
		}
		parts = append(parts, title+markdownFinding(group, root))
	}
	return fit(parts, findingsBytes)
}

func markdownFinding(group []result.Finding, root string) string {
	at := func(f result.Finding) string {
		f.File = repositoryPath(root, f.File)
		return markdown.Code(place(f))
	}
	f, others := group[0], group[1:]
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s (%s)\n\n", at(f), prose(f.Message), markdown.Code(f.Rule))
	if f.Severity == result.Note {
		return b.String()
	}
	if line := strings.TrimSpace(f.Excerpt.Before + f.Excerpt.Marked + f.Excerpt.After); line != "" {
		b.WriteString(markdown.Block(Printable(line)) + "\n")
	}
	b.WriteString("> " + prose(strings.Join(advice(f), " ")) + "\n\n")
	for _, other := range others[:min(len(others), repeatsShown)] {
		fmt.Fprintf(&b, "- Also %s: %s\n", at(other), prose(other.Message))
	}
	if len(others) > repeatsShown {
		fmt.Fprintf(&b, "- And %d more.\n", len(others)-repeatsShown)
	}
	return strings.TrimRight(b.String(), "\n") + "\n\n"
}

func markdownList[T any](title string, items []T, line func(T) string) string {
	if len(items) == 0 {
		return ""
	}
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = "- " + prose(line(item)) + "\n"
	}
	return "### " + title + "\n\n" + strings.TrimRight(fit(parts, listBytes), "\n") + "\n\n"
}

func prose(sentence string) string { return markdown.Prose(shortenLists(sentence)) }

// fit joins as many whole parts as the budget allows, and says how many are left out.
func fit(parts []string, budget int) string {
	var b strings.Builder
	for i, part := range parts {
		if b.Len()+len(part) > budget {
			return b.String() + fmt.Sprintf("\n%d more did not fit here; the JSON report has them all.\n\n", len(parts)-i)
		}
		b.WriteString(part)
	}
	return b.String()
}
