package matrix

import (
	"os"
	"strings"
	"testing"
)

// The table gives each function's first and last tag, and the tags between them that lack it.
func TestKopsFunctionsAgreeWithTheTable(t *testing.T) {
	table, err := os.ReadFile("testdata/kops-template-functions.tsv")
	if err != nil {
		t.Fatal(err)
	}
	c := client(t, "kops")
	tableEnd := version(t, "1.36.2") // make data reads later releases from their source
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		capability, want := row[1]+".func."+row[0], set(t, row[2]+" - "+row[3])
		if absent := row[6]; absent != "-" {
			want = want.Minus(set(t, strings.ReplaceAll(absent, "..", " - ")))
		}
		for _, v := range c.Releases() {
			if v.Compare(tableEnd) <= 0 && c.Has(v, capability) != want.Contains(v) {
				t.Errorf("%s: %s should be %v", v, capability, want.Contains(v))
			}
		}
	}
}

func TestEachKopsSupportedRangeEndsAtItsOwnMinor(t *testing.T) {
	c := client(t, "kops")
	if _, found := c.Fact(c.Newest(), "kubernetes.window"); !found {
		t.Error("the newest kops has no supported range")
	}
	for _, fact := range c.Facts("kubernetes.window") {
		supported := set(t, fact.Value)
		own := c.Minimum(fact.Versions)
		if !supported.Contains(own) || supported.Contains(nextMinor(own).final()) {
			t.Errorf("kops %s supports %s", fact.Versions, supported)
		}
	}
}
