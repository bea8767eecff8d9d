package artifact

import (
	"slices"
	"sort"

	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
)

// hiddenRange runs from start to the start of the next.
type hiddenRange struct {
	start      int
	renderings gotmpl.Subset
}

// Hidden returns the renderings in which the source at an offset lies in a document that is not YAML,
// so that no rule could look at it.
func (t *GoTemplate) Hidden(offset int) gotmpl.Subset {
	if i := sort.Search(len(t.hidden), func(i int) bool { return t.hidden[i].start > offset }); i > 0 {
		return t.hidden[i-1].renderings
	}
	return gotmpl.Subset{}
}

func hiddenRanges(documents []*Document) []hiddenRange {
	spans := map[[2]int]gotmpl.Subset{}
	var bounds []int
	for _, d := range documents {
		if d.Fault == nil {
			continue
		}
		for _, s := range d.Mapped.Spans {
			span := [2]int{s.SourceStart, s.SourceEnd}
			spans[span] = spans[span].Union(d.Renderings)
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
