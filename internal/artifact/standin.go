package artifact

import (
	"cmp"
	"math"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Bounds on the search for stand-ins, each try of which parses the document.
const (
	standInRounds = 12
	// StandInsTried is how many of the stand-ins before a fault are tried one at a time.
	StandInsTried = 4
)

// StandInSearch says which other stand-ins to try in a document that does not parse. The zero value tries none.
type StandInSearch struct {
	// Choices returns sets of indexes into the document's spans, likeliest first. In each try, those stand-ins
	// change from a word to nothing or back.
	Choices func(*Document) []map[int]bool
	// ByColumn counts a fault further along the same line as progress: a word in place of lines makes a fault of the next colon.
	ByColumn bool
	// IsBlock, if set, reports whether a span is known to stand for lines, so that it is no surprise if it had to be nothing.
	IsBlock func(*Document, srcmap.Span) bool
}

// variableStandIns is the search for ${…}.
var variableStandIns = StandInSearch{Choices: variableChoices}

// tryOtherStandIns looks for a choice between a scalar and nothing, for each unknown value, with which the
// document parses. It keeps whatever moves the fault further down, so that the fault which remains
// is one that no stand-in explains. It reports whether the document parses now.
func (d *Document) tryOtherStandIns(search StandInSearch) bool {
	if search.Choices == nil {
		return false
	}
	first := d.Mapped
	round := 0
	for round < standInRounds && d.Fault != nil && d.improve(search) {
		round++
	}
	d.Unsettled = round == standInRounds && d.Fault != nil
	for i, s := range d.Mapped.Spans {
		emptied := s.Start == s.End && first.Spans[i].Start < first.Spans[i].End
		if emptied && (search.IsBlock == nil || !search.IsBlock(d, s)) {
			d.Emptied = append(d.Emptied, s)
		}
	}
	return d.Fault == nil
}

func (d *Document) improve(search StandInSearch) bool {
	for _, flip := range search.Choices(d) {
		text := d.Mapped.Rewrite(func(i int, text string) string {
			switch {
			case !flip[i]:
				return text
			case text == "":
				return subst.StandIn
			}
			return ""
		})
		if parsed, err := yamldoc.Parse(text.String); err == nil && d.isBetter(text, parsed, search.ByColumn) {
			d.Mapped, d.Document = text, parsed
			return true
		}
	}
	return false
}

// isBetter reports whether parsing got further with other stand-ins.
func (d *Document) isBetter(text srcmap.Text, parsed *yamldoc.Document, byColumn bool) bool {
	if further := cmp.Compare(reach(text, parsed), reach(d.Mapped, d.Document)); further != 0 || !byColumn {
		return further > 0
	}
	return text.Source(parsed.Fault.Offset) > d.Mapped.Source(d.Fault.Offset)
}

// reach says how far parsing got, in lines: no stand-in holds a line break.
func reach(text srcmap.Text, parsed *yamldoc.Document) int {
	if parsed.Fault == nil {
		return math.MaxInt
	}
	return strings.Count(text.String[:parsed.Fault.Offset], "\n")
}

// variableChoices returns sets of spans to flip, likeliest first: those that are a line or start one, which
// often stand for a block of YAML; each of the last few before the fault; and all that are not empty.
func variableChoices(d *Document) []map[int]bool {
	alone, leading, all := map[int]bool{}, map[int]bool{}, map[int]bool{}
	var near []int
	_, faultLineEnd := srcmap.LineAround(d.Text, d.Fault.Offset, 4096)
	for i, s := range d.Mapped.Spans {
		if s.Origin&srcmap.StandIn == 0 {
			continue
		}
		if s.Start <= faultLineEnd {
			near = append(near, i)
		}
		if s.Start < s.End {
			all[i] = true
			if d.StartsLine(s.Start) {
				leading[i] = true
				if _, end := srcmap.LineAround(d.Text, s.End, 256); strings.TrimSpace(d.Text[s.End:end]) == "" {
					alone[i] = true
				}
			}
		}
	}
	var choices []map[int]bool
	if len(alone) > 0 {
		choices = append(choices, alone)
	}
	if len(leading) > len(alone) {
		choices = append(choices, leading)
	}
	for i := len(near) - 1; i >= max(0, len(near)-StandInsTried); i-- {
		choices = append(choices, map[int]bool{near[i]: true})
	}
	if len(all) > 1 {
		choices = append(choices, all)
	}
	return choices
}

// StartsLine reports whether only indentation comes before offset on its line.
func (d *Document) StartsLine(offset int) bool {
	start, _ := srcmap.LineAround(d.Text, offset, 256)
	return strings.TrimSpace(d.Text[start:offset]) == ""
}
