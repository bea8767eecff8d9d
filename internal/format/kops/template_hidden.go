package kops

import (
	"slices"
	"sort"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
)

// hiddenRange is source text that is invalid YAML in some renderings. It runs from start to the start of the next range.
type hiddenRange struct {
	start      int
	renderings gotmpl.Subset
}

// Hidden implements artifact.Branches.
func (t *Template) Hidden(offset int) []*artifact.Variant {
	i := sort.Search(len(t.hidden), func(i int) bool { return t.hidden[i].start > offset })
	if i == 0 {
		return nil
	}
	var variants []*artifact.Variant
	for _, v := range t.File.Unit.Variants {
		if t.hidden[i-1].renderings.Has(v.Number) {
			variants = append(variants, v)
		}
	}
	return variants
}

func (t *Template) hiddenRanges() []hiddenRange {
	spans := map[[2]int]gotmpl.Subset{}
	var bounds []int
	for _, d := range t.File.Documents {
		if d.Fault == nil {
			continue
		}
		renderings := t.renderingsOf(d.Variants)
		for _, s := range d.Mapped.Spans {
			span := [2]int{s.SourceStart, s.SourceEnd}
			spans[span] = spans[span].Union(renderings)
		}
	}
	for span := range spans {
		bounds = append(bounds, span[:]...)
	}
	slices.Sort(bounds)
	bounds = slices.Compact(bounds)
	ranges := make([]hiddenRange, len(bounds))
	for i, start := range bounds {
		ranges[i].start = start
	}
	for span, renderings := range spans {
		for i := sort.SearchInts(bounds, span[0]); bounds[i] < span[1]; i++ {
			ranges[i].renderings = ranges[i].renderings.Union(renderings)
		}
	}
	return ranges
}
