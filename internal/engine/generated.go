package engine

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
)

// inSource moves each finding in a generated file to the resource or patch that the text came from.
func inSource(findings []rule.Finding) []rule.Finding {
	for i := range findings {
		at := &findings[i].At
		if at.File == nil || !at.File.IsGenerated() {
			continue
		}
		if at.Document == nil && len(at.File.Documents) > 0 { // the source file may belong to other variants too
			at.Document = at.File.PlaceOf(at.Start).Document
		}
		*at = at.InSource()
	}
	return findings
}

// mostUnreadApart is how many references with one reason get an entry each. More share one entry.
const mostUnreadApart = 5

// unread lists what the units refer to and could not read, each once.
func unread(set *artifact.Set) []rule.Unchecked {
	all := eachUnread(set)
	byReason := map[string][]string{}
	for _, entry := range all {
		byReason[entry.Why] = append(byReason[entry.Why], entry.What)
	}
	var unchecked []rule.Unchecked
	for _, entry := range all {
		switch names := byReason[entry.Why]; {
		case len(names) > mostUnreadApart:
			slices.Sort(names)
			unchecked = append(unchecked, rule.Unchecked{Path: set.Source, What: strings.Join(slices.Compact(names), ", "), Why: entry.Why})
			delete(byReason, entry.Why)
		case len(names) > 0:
			unchecked = append(unchecked, entry)
		}
	}
	return unchecked
}

func eachUnread(set *artifact.Set) []rule.Unchecked {
	var unchecked []rule.Unchecked
	for u := range set.AllUnits() {
		for _, reference := range u.Unread {
			entry := rule.Unchecked{Path: reference.At.InSource().Path, What: reference.What, Why: reference.Why}
			if !slices.Contains(unchecked, entry) {
				unchecked = append(unchecked, entry)
			}
		}
	}
	return unchecked
}
