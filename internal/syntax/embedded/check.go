package embedded

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// Range is a part of a text.
type Range struct{ Start, End int }

// Text is an embedded document. Its ranges are in order and do not overlap.
type Text struct {
	Value   string
	Unknown []Range // dummy values, whose real text may be anything
	Final   []Range // text that nothing will expand again, even if it looks like a placeholder
}

// Limits on the search for placeholder values with which the text parses. Each try parses the whole text.
const (
	maxRounds  = 12
	holesTried = 3
)

// filler is a valid word in YAML, and in JSON both as a value and inside a string.
const filler = "1"

// placeholder matches what installers, shells and template engines fill in.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		// Template engines. Each pattern stops after a few delimiters, since many unclosed ones would take quadratic time.
		`\$?\{\{[^{}]*(?:[{}][^{}]*){0,6}?\}\}`, `\{%[^%]*(?:%[^%]*){0,4}?%\}`, `<%[^%]*(?:%[^%]*){0,4}?%>`,
		`\{#[^{}]*#\}`, `\[\[ *[.$][^\[\]\n]*\]\]`,
		// Shells, and what imitates them, with one level of nesting.
		`[$%#]+\{(?:[^{}\n]|\{[^{}\n]*\})*\}`, `\$+\((?:[^()\n]|\([^()\n]*\))*\)`, `\$+[A-Za-z_]\w*`,
		// A name between delimiters.
		`__[\w.-]+__`, `%%?\w[\w.():-]*%%?`, `@@?\w[\w.-]*@@?`, `##\w+##`, `\(\([\w./-]+\)\)`, `<<?[A-Za-z][\w .-]*>>?`,
		// printf verbs, and an upper-case name that sed may replace.
		`%\(\w+\)[a-z]`, `%[sdv]\b`, `\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b`,
	}, "|"))
})

// Check returns the first fault that no placeholder or unknown part explains, or nil.
// The only errors are those of package limits.
func (f Format) Check(t Text) (*Fault, error) {
	fault, err := f.parse(t.Value)
	if fault == nil {
		return nil, err
	}
	s := search{format: f, text: t.Value, holes: f.holes(t)}
	if len(s.holes) == 0 {
		return fault, nil
	}
	fault = s.parse()
	for range maxRounds {
		if fault == nil {
			return nil, nil
		}
		further, moved := s.improve(fault)
		if !moved {
			return s.unexplained(fault), nil
		}
		fault = further
	}
	return nil, nil
}

// hole is a placeholder or a dummy value: a part of the text that is filled in later.
type hole struct {
	Range

	freeForm bool // it may expand to several entries or to nothing, not only to one value
	empty    bool // the current try leaves it empty
}

func (f Format) holes(t Text) []hole {
	ranges := slices.Clone(t.Unknown)
	for _, match := range placeholder().FindAllStringIndex(t.Value, -1) {
		_, isFinal := slices.BinarySearchFunc(t.Final, match[0], func(r Range, start int) int { return r.Start - start })
		if !isFinal || t.Value[match[0]] == '_' {
			ranges = append(ranges, Range{match[0], match[1]})
		}
	}
	slices.SortStableFunc(ranges, func(a, b Range) int { return a.Start - b.Start })
	var holes []hole
	for _, r := range ranges {
		if last := len(holes) - 1; last >= 0 && r.Start <= holes[last].End {
			holes[last].End = max(holes[last].End, r.End)
		} else {
			holes = append(holes, hole{Range: r})
		}
	}
	for i, h := range holes {
		holes[i].freeForm = f.isFreeForm(t.Value, h.Range)
		holes[i].empty = f.Language == YAML && h.Start == h.End
	}
	return holes
}

func (f Format) isFreeForm(text string, r Range) bool {
	if isControl(text[r.Start:r.End]) {
		return true
	}
	if f.Language == JSON {
		if isInString(text, r.Start) {
			return false
		}
		return r.Start == 0 || r.End == len(text) || text[lastVisible(text, r.Start)] != ':' || strings.IndexByte(blanks+",}]", text[r.End]) < 0
	}
	start, end := srcmap.LineAround(text, r.Start, 256)
	return strings.TrimSpace(text[start:r.Start]) == "" && !strings.Contains(text[min(r.End, end):end], ":") || r.Start == r.End
}

// isInString reports whether index is certainly inside a JSON string. JSON strings never span lines.
func isInString(text string, index int) bool {
	start, _ := srcmap.LineAround(text, index, 256)
	before := text[start:index]
	return (start == 0 || text[start-1] == '\n') && !strings.Contains(before, `\`) && strings.Count(before, `"`)%2 == 1
}

// search fills each hole with a word or leaves it empty, and keeps every change that lets the parser get further.
type search struct {
	format Format
	text   string
	holes  []hole
}

// parse returns the fault of the filled text, at its place in the original.
func (s *search) parse() *Fault {
	var b srcmap.Builder
	original := srcmap.Verbatim(s.text)
	at := 0
	for _, h := range s.holes {
		b.Copy(original, at, h.Start)
		at = h.End
		if !h.empty {
			b.Write(filler, srcmap.Span{SourceStart: h.Start, SourceEnd: h.End, Origin: srcmap.StandIn})
		}
	}
	b.Copy(original, at, len(s.text))
	filled := b.Text()
	fault, _ := s.format.parse(filled.String) // a text that exceeds a limit counts as having no fault
	if fault != nil {
		fault.Index = filled.Source(fault.Index)
	}
	return fault
}

func (s *search) improve(fault *Fault) (further *Fault, moved bool) {
	for _, choice := range s.choices(fault.Index) {
		s.flip(choice)
		further = s.parse()
		if further == nil || further.Index > fault.Index {
			return further, true
		}
		s.flip(choice)
	}
	return nil, false
}

func (s *search) flip(choice []int) {
	for _, i := range choice {
		s.holes[i].empty = !s.holes[i].empty
	}
}

// choices returns sets of holes to flip: all free-form ones, then each of the last few before the fault.
func (s *search) choices(index int) [][]int {
	_, lineEnd := srcmap.LineAround(s.text, index, 256)
	var freeForm []int
	near := 0
	for i, h := range s.holes {
		if h.freeForm && !h.empty {
			freeForm = append(freeForm, i)
		}
		if h.Start <= lineEnd {
			near = i + 1
		}
	}
	choices := [][]int{freeForm}
	for i := near - 1; i >= max(0, near-holesTried); i-- {
		if s.holes[i].freeForm || s.format.Language == YAML { // JSON has no empty value
			choices = append(choices, []int{i})
		}
	}
	return choices
}

// unexplained returns the fault unless it touches a free-form hole, whose real text may be what is missing.
func (s *search) unexplained(fault *Fault) *Fault {
	from := len(strings.TrimRight(s.text[:fault.Index], blanks+","))
	to := len(s.text) - len(strings.TrimLeft(s.text[fault.Index:], blanks+","))
	if s.format.Language == YAML {
		from, to = srcmap.LineAround(s.text, fault.Index, len(s.text))
		from = len(strings.TrimRight(s.text[:from], blanks))
	}
	for _, h := range s.holes {
		if h.freeForm && h.End >= from && h.Start <= to {
			return nil
		}
		// Which lines a template engine keeps is not known.
		fault.Doubtful = fault.Doubtful || isControl(s.text[h.Start:h.End])
	}
	return fault
}

// isControl reports whether a placeholder is a template engine's condition or loop.
func isControl(written string) bool {
	word, _, _ := strings.Cut(strings.Trim(written, "{}- "), " ")
	return strings.HasPrefix(written, "{%") ||
		strings.HasPrefix(written, "{{") && slices.Contains([]string{"if", "else", "end", "range", "with"}, word)
}
