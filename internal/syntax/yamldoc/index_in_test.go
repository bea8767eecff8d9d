package yamldoc

import (
	"slices"
	"testing"
)

func TestIndexesInUndoesOffsetIn(t *testing.T) {
	for _, text := range []string{
		"a: one\n  twö\n", "a: 'it''s\n  so'", `a: "\"q\"\n\u00e9 z"`, "a: |2 # why\r\n    x: 1\r\n\r\n  y\r\n", "a: >-\n  x\n  y\n",
	} {
		d, err := Parse(text)
		if err != nil || d.Fault != nil {
			t.Fatal(err, d.Fault)
		}
		n := d.Root.Get("a")
		var want, offsets []int
		for i, r := range n.Value {
			if !isBlank(r) {
				want, offsets = append(want, i), append(offsets, d.OffsetIn(n, i))
			}
		}
		want, offsets = append(want, len(n.Value)), append(offsets, len(text))
		if got := d.IndexesIn(n, offsets); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
