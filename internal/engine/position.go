package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rules"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/text/redact"
)

type located struct {
	result.Finding

	at artifact.Location
	// confidential says that the wording may name what a confidential file holds, although at lies in none.
	confidential bool
}

// excerptReach is how many bytes of a long line are kept on either side of the offending text.
const excerptReach = 120

// position sorts findings, drops exact repeats, and gives each its line, column and excerpt.
// Every finding of a rule passes through here, so this is also where what must not be printed is taken out.
func position(findings []located) []result.Finding {
	order := func(a, b located) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.at.Start-b.at.Start, strings.Compare(a.Rule, b.Rule),
			strings.Compare(a.Message, b.Message), strings.Compare(string(a.Severity), string(b.Severity)))
	}
	slices.SortStableFunc(findings, order)
	findings = slices.CompactFunc(findings, func(a, b located) bool { return order(a, b) == 0 })
	positioned := make([]result.Finding, 0, len(findings))
	cursors := map[*artifact.File]*srcmap.Cursor{}
	for _, f := range findings {
		if file := f.at.File; file != nil {
			if cursors[file] == nil {
				cursors[file] = srcmap.NewCursor(file.Source)
			}
			start := cursors[file].Position(f.at.Start)
			end := start.After(file.Source[f.at.Start:f.at.End])
			f.Line, f.Column, f.EndLine, f.EndColumn = start.Line, start.Column, end.Line, end.Column
			f.Excerpt = excerpt(f.at)
			f.maskSecrets()
		}
		if f.confidential || f.at.IsConfidential() {
			f.withhold()
		}
		positioned = append(positioned, f.Finding)
	}
	return positioned
}

func excerpt(at artifact.Location) result.Excerpt {
	if at.File.Confidential {
		return result.Excerpt{}
	}
	source := at.File.Source
	from, until := srcmap.LineAround(source, at.Start, excerptReach)
	start, end := at.Start, min(at.End, until)
	// A mark inside a hidden value covers its whole mask. Else it would give away where the value has what.
	for _, hidden := range at.Hidden(start, max(end, start+1)) {
		start = min(start, max(from, hidden.Start))
		end = max(end, min(until, hidden.End))
	}
	quote := func(from, until int) string { return strings.Clone(at.Quote(from, until)) } // so that the report does not keep the file
	e := result.Excerpt{Before: quote(from, start), Marked: quote(start, end), After: quote(end, until)}
	if from > 0 && source[from-1] != '\n' {
		e.Before = "…" + e.Before
	}
	if until < len(source) && source[until] != '\n' && source[until] != '\r' {
		e.After += "…"
	}
	if at.File.Sensitive {
		return markedAlone(e)
	}
	return e
}

// markedAlone keeps only the offending text of a line. That is never a secret, and its neighbours may be.
func markedAlone(e result.Excerpt) result.Excerpt {
	if strings.TrimSpace(e.Before) != "" {
		e.Before = "…"
	}
	if strings.Trim(e.After, ", \t") != "" {
		e.After = "…"
	}
	return e
}

// maskSecrets takes the hidden values of a finding's line out of its wording. Rules quote through Document.Show,
// which has done so already; this is for the messages of parsers and template engines, which quote as they like.
func (f *located) maskSecrets() {
	const shortestValue = 6 // a shorter one is likely to be a word of the message
	if f.at.File.Confidential {
		return
	}
	source, shown := f.at.File.Source, f.Excerpt.Before+f.Excerpt.Marked+f.Excerpt.After
	for _, hidden := range f.at.Hidden(srcmap.LineAround(source, f.at.Start, excerptReach)) {
		if value := source[hidden.Start:hidden.End]; len(value) >= shortestValue && !strings.Contains(shown, value) {
			f.Message = strings.ReplaceAll(f.Message, value, redact.Mask)
			f.Detail = strings.ReplaceAll(f.Detail, value, redact.Mask)
			f.Fix = strings.ReplaceAll(f.Fix, value, redact.Mask)
		}
	}
}

const linkedFromOutside = "a link leads out of the repository, so nothing is quoted"

// withhold replaces a finding's wording by that of its rule, which holds nothing from any file.
func (f *located) withhold() {
	described := rules.ByID(f.Rule)
	f.Message = described.Summary
	if f.Client != "" {
		f.Message = f.Client + " " + f.Affects + " is affected: " + f.Message
	}
	f.Detail = "The finding comes from a file to which " + linkedFromOutside + "."
	f.Fix = `see "compatctl explain ` + f.Rule + `", or scan that file by its real path for the details`
}

// withholdUnchecked is withhold for the checks that could not be made. An entry about no one file may be about any.
func withholdUnchecked(set *artifact.Set, entries []result.Unchecked) []result.Unchecked {
	if !set.HasConfidential() {
		return entries
	}
	quotable := map[string]bool{}
	for _, f := range set.Files {
		quotable[f.Path] = !f.At(0, 0).IsConfidential()
	}
	for i, u := range entries {
		if !quotable[u.File] {
			entries[i] = result.Unchecked{File: u.File, What: "a part", Reason: linkedFromOutside}
		}
	}
	return slices.Compact(entries)
}
