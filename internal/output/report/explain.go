package report

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/rules"
)

// RuleList returns one line for each rule, under the families' titles.
func RuleList() string {
	width := 0
	for _, id := range rules.IDs() {
		width = max(width, len(id))
	}
	var b strings.Builder
	for _, family := range rules.Families {
		fmt.Fprintf(&b, "%s\n", family.Title)
		for _, r := range family.Rules {
			fmt.Fprintf(&b, "  %-*s  %s\n", width, r.ID, r.Summary)
		}
		b.WriteByte('\n')
	}
	return b.String() + "Run \"compatctl explain RULE\" for a rule's page.\n"
}

type section struct{ title, text string }

func sections(r *rule.Rule) []section {
	return []section{{"What breaks", r.Breaks}, {"Fix", r.Fix}, {"Limits", r.Limitations}, {"Evidence", r.Evidence}}
}

// RulePage returns a rule's page for a terminal.
func RulePage(r *rule.Rule) string {
	var b strings.Builder
	b.WriteString(wrap(r.ID+": "+r.Summary, "", 80))
	for _, s := range sections(r) {
		fmt.Fprintf(&b, "\n%s\n%s", s.title, wrap(s.text, "  ", 80))
	}
	return b.String()
}

// RuleManual returns docs/rules.md.
func RuleManual() string {
	var b strings.Builder
	b.WriteString("# Rules\n\n<!-- Made by `make docs` from the rules' own text. -->\n\n" +
		"`compatctl explain RULE` prints the same pages. Rule ids are permanent.\n")
	for _, family := range rules.Families {
		fmt.Fprintf(&b, "\n## %s\n", family.Title)
		for _, r := range family.Rules {
			fmt.Fprintf(&b, "\n### %s\n\n%s.\n\n", r.ID, r.Summary)
			for _, s := range sections(r) {
				fmt.Fprintf(&b, "- **%s:** %s\n", s.title, s.text)
			}
		}
	}
	return b.String()
}

func wrap(text, indent string, width int) string {
	var b strings.Builder
	line := indent
	for word := range strings.FieldsSeq(text) {
		if line != indent && len(line)+len(word) > width {
			b.WriteString(strings.TrimRight(line, " ") + "\n")
			line = indent
		}
		line += word + " "
	}
	return b.String() + strings.TrimRight(line, " ") + "\n"
}
