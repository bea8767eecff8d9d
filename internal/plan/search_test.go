package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/matrix"
)

func TestSearchFindsTheLowestInFewTrials(t *testing.T) {
	for _, count := range []int{1, fewReleases, fewReleases + 1, 100} {
		for mended := range count + 1 {
			trials := 0
			s := &search{check: func(_, to matrix.Version, _ bool) trial {
				trials++
				outcome := trial{version: to, tooOld: to.Minor() < uint64(mended)}
				if to.Minor() == uint64(mended) {
					outcome.refusal = "it changes a selector"
				}
				return outcome
			}}
			for minor := range count {
				v, _ := matrix.ParseVersion(fmt.Sprintf("1.%d.0", minor))
				s.candidates = append(s.candidates, v)
			}
			upgrades, failure := s.run()
			switch {
			case trials > 16:
				t.Errorf("%d of %d: %d trials", mended, count, trials)
			case mended+1 < count && (len(upgrades) != 1 || upgrades[0].version != s.candidates[mended+1]):
				t.Errorf("%d of %d: got %v", mended, count, upgrades)
			case mended+1 >= count && (upgrades != nil || strings.Contains(failure, "selector") != (mended < count)):
				t.Errorf("%d of %d: got %v, %q", mended, count, upgrades, failure)
			}
		}
	}
}
