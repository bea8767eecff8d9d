package plan

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/output/markdown"
	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

// linesShown is how many reasons or warnings of a step are shown to people. JSON has all.
const linesShown = 8

// Text returns the plan for a terminal. Each command has a line of its own, with nothing else on it.
func (p *Plan) Text() string {
	var b strings.Builder
	line := func(indent, text string) { b.WriteString(indent + report.Printable(text) + "\n") }
	line("", p.heading())
	for _, step := range p.Steps {
		number := fmt.Sprintf("%d. ", step.Number)
		indent := strings.Repeat(" ", len(number))
		line("\n"+number, step.heading())
		for _, reason := range shortened(step.Reasons) {
			line(indent+"why: ", reason)
		}
		for _, advice := range step.Advice {
			line(indent, advice)
		}
		for _, command := range step.Commands {
			line(indent+"  ", command)
		}
		for _, warning := range shortened(step.Warnings) {
			line(indent+"warning: ", warning)
		}
	}
	b.WriteByte('\n')
	for _, remark := range p.remarks() {
		line("", remark)
	}
	line("", p.summary())
	return b.String()
}

// Markdown returns the plan for a ticket or a runbook.
func (p *Plan) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "## %s\n\n%s\n", markdown.Text(p.heading()), markdown.Text(sentence(p.summary())))
	list := func(label string, items []string) {
		if len(items) > 0 {
			b.WriteByte('\n')
		}
		for _, item := range items {
			fmt.Fprintf(&b, "- %s%s\n", label, markdown.Text(item))
		}
	}
	for _, step := range p.Steps {
		fmt.Fprintf(&b, "\n### %d. %s\n", step.Number, markdown.Text(step.heading()))
		list("", shortened(step.Reasons))
		if len(step.Advice) > 0 {
			fmt.Fprintf(&b, "\n%s\n", markdown.Text(strings.Join(step.Advice, " ")))
		}
		if len(step.Commands) > 0 {
			b.WriteString("\n" + strings.TrimSuffix(markdown.Block(strings.Join(step.Commands, "\n")), "\n") + "\n")
		}
		list("**Warning:** ", shortened(step.Warnings))
	}
	b.WriteString("\n### Notes\n")
	list("", p.remarks())
	return b.String()
}

func (p *Plan) heading() string {
	if p.From == "" {
		return fmt.Sprintf("The way to %s %s", p.title, p.To)
	}
	return fmt.Sprintf("The way from %s %s to %s", p.title, p.From, p.To)
}

func (s Step) heading() string {
	if s.Kind == Unresolved {
		return "UNRESOLVED: " + s.Title
	}
	return s.Title
}

// remarks returns the notices, and what was not checked, with one line for each cause.
func (p *Plan) remarks() []string {
	var lines []string
	var causes []result.Unchecked
	places := map[result.Unchecked][]string{}
	for _, entry := range p.NotChecked {
		cause := result.Unchecked{What: entry.What, Reason: entry.Reason}
		if places[cause] == nil {
			causes = append(causes, cause)
		}
		places[cause] = append(places[cause], entry.File)
	}
	for _, cause := range causes {
		what := phrase.List(strings.Split(cause.What, ", "), linesShown)
		if places[cause][0] != "" {
			what += ", for " + phrase.List(places[cause], linesShown)
		}
		lines = append(lines, fmt.Sprintf("not checked: %s: %s", what, cause.Reason))
	}
	for _, notice := range p.Notices {
		lines = append(lines, "notice: "+notice)
	}
	return lines
}

func (p *Plan) summary() string {
	switch unresolved := p.count(Unresolved); {
	case p.Verdict == Unknown:
		return "unknown: nothing was found in the way, but what was not checked may be"
	case len(p.Steps) == 0:
		return "clear: it is there already, and nothing is in the way"
	case p.Verdict == Clear:
		return "clear: nothing must change first"
	case unresolved > 0:
		return fmt.Sprintf("blocked: %s to make on the way, %d of them unresolved", phrase.Count(p.count(Change)+unresolved, "change"), unresolved)
	}
	return fmt.Sprintf("blocked: %s to make on the way", phrase.Count(p.count(Change), "change"))
}

func shortened(lines []string) []string {
	if len(lines) <= linesShown+1 {
		return lines
	}
	return append(lines[:linesShown:linesShown], fmt.Sprintf("and %d more, which -o json lists", len(lines)-linesShown))
}

func sentence(text string) string { return phrase.Opening(text) + "." }
