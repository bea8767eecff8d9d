package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

// How many repeats of a cause, and how many skipped files, are listed by name.
const (
	repeatsShown   = 10
	noteLinesShown = 3
	skippedShown   = 5
)

// ANSI styles.
const (
	bold  = "1"
	faint = "2"
	green = "1;32"
)

var severityStyles = map[result.Severity]string{result.Error: "1;31", result.Warning: "1;33", result.Note: "1;36"}

// terminal collects lines. Every piece of text goes through Printable.
type terminal struct {
	strings.Builder

	color bool
}

func (t *terminal) put(style, text string) {
	text = Printable(text)
	if t.color && style != "" {
		text = "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	t.WriteString(text)
}

func (t *terminal) line(style, format string, args ...any) {
	t.put(style, fmt.Sprintf(format, args...))
	t.WriteByte('\n')
}

func writeText(w io.Writer, r *result.Report, options Options) error {
	t := &terminal{color: options.Color}
	for _, group := range fold(r.Findings) {
		if group[0].Severity == result.Note && (r.Verdict == result.Incompatible || len(r.Units) > 1) {
			break // they would push the errors off the screen
		}
		t.finding(group[0])
		t.repeats(group)
		t.WriteByte('\n')
	}
	if line := inheritedLine(r); line != "" {
		t.line("", "inherited: %s", line)
	}
	t.waived(r.Waived)
	t.providers(r.Providers)
	if len(r.Units) > 0 {
		t.units(r)
	} else {
		t.clients(r.Clients)
	}
	t.omissions(r)
	t.verdict(r)
	t.remedies(r.Remedies)
	_, err := io.WriteString(w, t.String())
	return err
}

func (t *terminal) finding(f result.Finding) {
	t.put(bold, place(f)+": ")
	t.put(severityStyles[f.Severity], string(f.Severity)+": ")
	t.put("", shortenLists(f.Message)+" ")
	t.line(faint, "[%s]", f.Rule)
	t.excerpt(f)
	if f.Severity == result.Note {
		return
	}
	for _, sentence := range []string{f.Detail, f.Reason} {
		if sentence != "" {
			t.line("", "  %s", shortenLists(sentence))
		}
	}
	t.put(bold, "  fix: ")
	t.line("", "%s", f.Fix)
}

func (t *terminal) excerpt(f result.Finding) {
	e := f.Excerpt
	if strings.TrimSpace(e.Before+e.Marked+e.After) == "" {
		return
	}
	gutter := fmt.Sprintf("%7d", f.Line)
	t.put(faint, gutter+" | ")
	t.line("", "%s", strings.TrimRight(e.Before+e.Marked+e.After, " "))
	t.put(faint, strings.Repeat(" ", len(gutter))+" | ")
	t.put("", strings.Repeat(" ", utf8.RuneCountInString(e.Before)))
	t.line(severityStyles[f.Severity], "%s", strings.Repeat("^", max(1, utf8.RuneCountInString(e.Marked))))
}

// repeats lists the other places of a cause, each with what sets it apart from the first.
func (t *terminal) repeats(group []result.Finding) {
	if group[0].Severity == result.Note {
		t.otherLines(group)
		return
	}
	others := group[1:]
	said := map[string]bool{group[0].Message: true}
	for _, f := range others[:min(len(others), repeatsShown)] {
		if said[f.Message] {
			t.line("", "  also %s", place(f))
		} else {
			t.line("", "  also %s: %s", place(f), strings.TrimPrefix(shortenLists(f.Message), f.Client+" "+f.Affects+" "))
		}
		said[f.Message] = true
	}
	if len(others) > repeatsShown {
		t.line(faint, "  and %d more; -o json lists them all", len(others)-repeatsShown)
	}
}

// otherLines lists a note's other lines briefly: they only explain a bound.
func (t *terminal) otherLines(group []result.Finding) {
	lines := slices.CompactFunc(slices.Clone(group), func(a, b result.Finding) bool { return a.File == b.File && a.Line == b.Line })[1:]
	for _, f := range lines[:min(len(lines), noteLinesShown)] {
		t.line("", "  also %s", place(f))
	}
	if len(lines) > noteLinesShown {
		t.line(faint, "  and %s", phrase.Count(len(lines)-noteLinesShown, "more line"))
	}
}

func (t *terminal) waived(waived []result.Waived) {
	for _, line := range waivedLines(waived) {
		t.line("", "waived: %s", line)
	}
}

func (t *terminal) providers(providers []result.Provider) {
	for _, p := range providers {
		t.line("", "provider: %s", providerLine(p))
	}
}

func (t *terminal) remedies(remedies []result.Remedy) {
	for _, remedy := range remedies {
		t.put(bold, "way out: ")
		t.line("", "%s", remedy.Text)
		if remedy.Command != "" {
			t.line("", "  %s", remedy.Command)
		}
	}
}

func (t *terminal) clients(clients []result.Client) {
	for _, c := range clients {
		t.put(bold, c.Name+": ")
		text := "no version can take these files"
		if c.Minimum != "" {
			text = fmt.Sprintf("works with %s (minimum %s)", c.Compatible, c.Minimum)
		}
		switch {
		case c.Required != "":
			text += fmt.Sprintf("; %s required by %s", c.Required, c.RequiredBy)
		case c.Previous != "" && c.Previous != c.Compatible:
			text += "; the previous release worked with " + c.Previous
		}
		t.line("", "%s", text)
	}
}

func (t *terminal) omissions(r *result.Report) {
	for _, notice := range r.Notices {
		t.line("", "notice: %s", notice)
	}
	for _, u := range foldUnchecked(r) {
		t.line("", "not checked: %s", shortenLists(uncheckedLine(u)))
	}
	skipped := skippedLines(r)
	for _, s := range skipped[:min(len(skipped), skippedShown)] {
		t.line(faint, "skipped: %s", s)
	}
	if len(skipped) > skippedShown {
		t.line(faint, "skipped: %d more; -o json lists them all", len(skipped)-skippedShown)
	}
}

func (t *terminal) verdict(r *result.Report) {
	style := green
	if r.Verdict != result.Compatible {
		style = severityStyles[result.Error]
	}
	t.put(style, string(r.Verdict)+": ")
	t.line("", "%s", tally(r))
}
