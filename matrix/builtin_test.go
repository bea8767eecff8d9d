package matrix

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func client(t *testing.T, name string) *Client {
	t.Helper()
	c, err := Builtin().Client(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEveryFactHasEvidence(t *testing.T) {
	for _, name := range Builtin().Names() {
		c := client(t, name)
		if len(c.releases) == 0 || !slices.IsSortedFunc(c.releases, Version.Compare) || len(slices.Compact(c.Releases())) != len(c.releases) {
			t.Errorf("%s: releases must rise", name)
		}
		for id, capability := range c.capabilities {
			if !strings.HasPrefix(capability.Evidence, "https://") {
				t.Errorf("%s: %s lacks evidence", name, id)
			}
		}
		for id, facts := range c.facts {
			for _, fact := range facts {
				if !strings.HasPrefix(fact.Evidence, "https://") || fact.Versions.IsEmpty() || fact.Value == "" {
					t.Errorf("%s: %s lacks versions, a value or evidence", name, id)
				}
			}
		}
	}
}

// The table has a row for each tag, read from the source at that tag.
func TestClusterctlAgreesWithEveryTag(t *testing.T) {
	table, err := os.ReadFile("testdata/clusterctl-versions.tsv")
	if err != nil {
		t.Fatal(err)
	}
	c := client(t, "clusterctl")
	var finals []Version
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		v, generation, contracts, minimum, native := version(t, row[0]), row[1], row[2], row[3], row[5]
		if !v.IsPrerelease() {
			finals = append(finals, v.final())
		}
		want := map[string]bool{
			"subst.literal-values": generation != "G1", "subst.dollar-names": generation == "G3", "subst.defaults": generation >= "G4",
			"subst.keeps-backslashes": generation != "G4", "subst.clamps-substrings": generation == "G6",
		}
		for _, contract := range []string{"v1alpha3", "v1alpha4", "v1beta1", "v1beta2"} {
			want["contract."+contract], want["native."+contract] = strings.Contains(contracts, contract), native == contract
		}
		for capability, has := range want {
			if c.Has(v, capability) != has {
				t.Errorf("%s: %s should be %v", v, capability, has)
			}
		}
		if got, _ := c.Fact(v, "kubernetes.minimum"); cmp.Or(got, "none") != strings.TrimPrefix(minimum, "v") {
			t.Errorf("%s: minimum Kubernetes is %q, want %s", v, got, minimum)
		}
	}
	// The data may have more: make data adds releases, and the table is an independent record.
	for _, v := range finals {
		if !slices.Contains(c.releases, v) {
			t.Errorf("the data lacks %s", v)
		}
	}
}

func TestSelect(t *testing.T) {
	c := client(t, "clusterctl")
	for text, want := range map[string]string{
		">0.3.23 <0.4.0": "[v0.3.24 v0.3.25]", ">=1.11.0-rc.0 <1.11.1": "[v1.11.0-rc.0 v1.11.0]", "1.99.x": "[v1.99.0]",
		"<0.3.1": "[v0.3.0]", "0.2.x": "[]", "1.10.12": "[v1.10.12]", ">1.10.10 <=1.11.0": "[v1.11.0]",
	} {
		if got := fmt.Sprint(c.Select(set(t, text))); got != want {
			t.Errorf("%q selects %s, want %s", text, got, want)
		}
	}
}
