// Package redact finds the parts of a text that must not be printed, and masks them.
//
// It reads text and parses nothing, so it also works on a template, on broken YAML, and on a Secret inside a string.
// Where it is unsure it hides more.
package redact

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Mask is printed in place of what is hidden.
const Mask = "***"

// Range is a part of a text, in bytes.
type Range struct{ Start, End int }

// Ranges are sorted and do not overlap. Merge makes them.
type Ranges []Range

// Merge sorts ranges, and joins those that touch.
func Merge(ranges []Range) Ranges {
	slices.SortFunc(ranges, func(a, b Range) int { return a.Start - b.Start })
	var merged Ranges
	for _, r := range ranges {
		switch last := len(merged) - 1; {
		case r.Start >= r.End:
		case last >= 0 && r.Start <= merged[last].End:
			merged[last].End = max(merged[last].End, r.End)
		default:
			merged = append(merged, r)
		}
	}
	return merged
}

// Within returns the ranges that overlap a part of the text.
func (ranges Ranges) Within(start, end int) Ranges {
	first := sort.Search(len(ranges), func(i int) bool { return ranges[i].End > start })
	after := sort.Search(len(ranges), func(i int) bool { return ranges[i].Start >= end })
	return ranges[first:max(first, after)]
}

// Apply returns a part of the text with a Mask for each range.
func (ranges Ranges) Apply(text string, start, end int) string {
	hidden := ranges.Within(start, end)
	if len(hidden) == 0 || start == end {
		return text[start:end]
	}
	var b strings.Builder
	for _, r := range hidden {
		b.WriteString(text[start:max(start, r.Start)])
		b.WriteString(Mask)
		start = min(end, r.End)
	}
	return b.String() + text[start:end]
}

var (
	// placeholder matches ${NAME}, ${NAME:=default} and a template action that starts as real ones do.
	placeholder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\{ *[A-Za-z_]\w* *\}|\$\{[A-Za-z_]\w*(?::[-=+?]|[=:#%/^,])(?:\$\{\w+\}|([^}\n]*))\}|(\{\{(?:-? +[a-zA-Z(.$"]|[.$]|end).*?\}\})`)
	})
	// actionString matches a string in an action, and the function before it if that takes a name and not a value.
	actionString = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(include +|template +|required +|semverCompare +|Has +)?(\"(?:[^\"\\\\]|\\\\.)*\"?|`[^`]*`?)")
	})
)

// Literals returns the parts of a value that its author wrote out: all but placeholders, template actions and the
// white space and quotes around them. A default inside a placeholder, and a string inside an action, are literals.
func Literals(text string, value Range) []Range {
	var found []Range
	at := value.Start
	for line := range strings.Lines(text[value.Start:value.End]) {
		found = appendLiterals(found, line, at)
		at += len(line)
	}
	return found
}

func appendLiterals(found []Range, line string, offset int) []Range {
	add := func(start, end int) {
		const around = " \t\r\n\"'"
		part := strings.TrimLeft(line[start:end], around)
		start = end - len(part)
		if part = strings.TrimRight(part, around); part != "" {
			found = append(found, Range{offset + start, offset + start + len(part)})
		}
	}
	at := 0
	if strings.Contains(line, "${") || strings.Contains(line, "{{") {
		for _, match := range placeholder().FindAllStringSubmatchIndex(line, -1) {
			add(at, match[0])
			at = match[1]
			if defaultStart := match[2]; defaultStart >= 0 {
				add(defaultStart, match[3])
			}
			if actionStart := match[4]; actionStart >= 0 {
				for _, quoted := range actionString().FindAllStringSubmatchIndex(line[actionStart:at], -1) {
					if isName := quoted[2] >= 0; !isName {
						add(actionStart+quoted[4], actionStart+quoted[5])
					}
				}
			}
		}
	}
	add(at, len(line))
	return found
}
