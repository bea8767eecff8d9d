package cidr

import (
	"net/netip"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func TestNth(t *testing.T) {
	for _, c := range []struct {
		outer  string
		length int
		n      uint64
		want   string
	}{
		{"10.0.0.0/16", 19, 1, "10.0.32.0/19"},
		{"10.0.0.0/16", 16, 0, "10.0.0.0/16"},
		{"2001:db8:0:100::/56", 64, 0x1a, "2001:db8:0:11a::/64"},
		{"10.0.0.0/16", 19, 8, "invalid Prefix"},
		{"10.0.0.0/16", 15, 0, "invalid Prefix"},
		{"10.0.0.0/31", 34, 0, "invalid Prefix"},
	} {
		outer := netip.MustParsePrefix(c.outer)
		got, fits := Nth(outer, c.length, c.n)
		if got.String() != c.want || fits && Number(outer, got) != c.n {
			t.Errorf("Nth(%s, %d, %d) = %s, want %s", c.outer, c.length, c.n, got, c.want)
		}
	}
}

func TestIndexAgreesWithComparingEveryPair(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		pool := netip.MustParsePrefix(rapid.SampledFrom([]string{"10.0.0.0/16", "2001:db8::/56"}).Draw(t, "pool"))
		index := NewIndex[netip.Prefix]()
		var held []netip.Prefix
		for range rapid.IntRange(1, 20).Draw(t, "blocks") {
			candidates := Split(pool, rapid.IntRange(0, 6).Draw(t, "size"))
			block := rapid.SampledFrom(candidates).Draw(t, "block")
			owner, found := index.Overlap(block)
			if found != slices.ContainsFunc(held, block.Overlaps) || found && !owner.Overlaps(block) {
				t.Fatalf("Overlap(%s) = %s, %t among %v", block, owner, found, held)
			}
			lowest := slices.IndexFunc(candidates, func(p netip.Prefix) bool { return !slices.ContainsFunc(held, p.Overlaps) })
			if free, found := index.Free([]netip.Prefix{pool}, block.Bits()); found != (lowest >= 0) || found && free != candidates[lowest] {
				t.Fatalf("Free(/%d) = %s, %t among %v", block.Bits(), free, found, held)
			}
			index.Add(block, block)
			held = append(held, block)
		}
	})
}
