package kops

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

func (t *Template) standInSearch() artifact.StandInSearch {
	return artifact.StandInSearch{
		Choices: t.actionChoices, ByColumn: true,
		IsBlock: func(_ *artifact.Document, s srcmap.Span) bool { return t.shape(s) == gotmpl.Block },
	}
}

// shape returns what the action behind a stand-in may print.
func (t *Template) shape(s srcmap.Span) gotmpl.Shape { return t.Renderings.Shapes[s.SourceStart] }

// standsForLines reports whether a stand-in may be whole lines of YAML: its action is known to print a block,
// or has a line or a list item to itself.
func (t *Template) standsForLines(d *artifact.Document, s srcmap.Span) bool {
	if s.Origin != srcmap.StandIn {
		return false
	}
	start, _ := srcmap.LineAround(d.Text, s.Start, 512)
	_, end := srcmap.LineAround(d.Text, s.End, 512)
	after := strings.TrimSpace(d.Text[s.End:end])
	shape := t.shape(s)
	return shape == gotmpl.Block || shape != gotmpl.Word && strings.Trim(d.Text[start:s.Start], " \t-") == "" && (after == "" || after[0] == '#')
}

// actionChoices returns sets of actions to render as empty text when a document does not parse, likeliest first:
// all actions that print whole lines, then each of the last few before the error that may print nothing.
func (t *Template) actionChoices(d *artifact.Document) []map[int]bool {
	lines := map[int]bool{}
	var choices []map[int]bool
	_, faultLineEnd := srcmap.LineAround(d.Text, d.Fault.Offset, 4096)
	for i, s := range slices.Backward(d.Mapped.Spans) {
		if s.Origin != srcmap.StandIn || s.Start == s.End || t.shape(s) == gotmpl.Word {
			continue
		}
		if t.standsForLines(d, s) {
			lines[i] = true
		}
		if s.Start <= faultLineEnd && len(choices) < artifact.StandInsTried {
			choices = append(choices, map[int]bool{i: true})
		}
	}
	if len(lines) == 0 {
		return choices
	}
	return append([]map[int]bool{lines}, choices...)
}

// outputMayFix reports whether the real output of an action may fix a YAML error: the action is on the error's line,
// or directly before an indentation error.
func (t *Template) outputMayFix(d *artifact.Document) bool {
	start, end := srcmap.LineAround(d.Text, d.Fault.Offset, 4096)
	isIndentation := d.StartsLine(d.Fault.Offset) || strings.HasPrefix(d.Text[d.Fault.Offset:], ":")
	for isIndentation && start > 0 {
		previous, previousEnd := srcmap.LineAround(d.Text, start-1, 4096)
		line := strings.TrimSpace(d.Text[previous:previousEnd])
		start = previous
		if line != "" && line[0] != '#' {
			break
		}
	}
	return slices.ContainsFunc(d.Mapped.Touching(start, end), func(s srcmap.Span) bool { return t.standsForLines(d, s) })
}

// dropUnreadable sets aside the documents whose YAML error may be caused by a stand-in value.
func (t *Template) dropUnreadable() {
	t.File.Documents = slices.DeleteFunc(t.File.Documents, func(d *artifact.Document) bool {
		d.Unreadable = d.Fault != nil && t.outputMayFix(d)
		if d.Unreadable {
			t.Unreadable = append(t.Unreadable, d)
		}
		return d.Unreadable
	})
	t.hidden = t.hiddenRanges()
}
