package components

import (
	"testing"

	"github.com/compatctl/compatctl/matrix"
)

func TestTheTableIsWholeAndAsNewAsTheData(t *testing.T) {
	table := Builtin()
	if table.Text() != builtinText {
		t.Error("components.txt is not as the generator writes it")
	}
	server, err := matrix.Builtin().Client("kubernetes")
	if err != nil {
		t.Fatal(err)
	}
	if last := table.Releases[len(table.Releases)-1]; last.Minor() < server.Newest().Minor() {
		t.Errorf("the table ends at %s, and the data reaches %s; run make data", last, server.Newest())
	}
}

func TestStateIn(t *testing.T) {
	table, err := Parse("releases 1.2.3 1.3.3 1.6.3\nyy- kubelet old\n--y kubelet new\nyyy kubelet kept\n-yT feature-gate Gate\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		version, program, name string
		want                   State
	}{
		{"1.3.9", Kubelet, "old", Present},
		{"1.4.0", Kubelet, "old", Unknown},
		{"1.4.0", Kubelet, "kept", Present},
		{"1.6.0-rc.1", Kubelet, "old", Absent},
		{"1.9.0", Kubelet, "old", Absent},
		{"1.3.9", Kubelet, "new", Absent},
		{"1.1.0", Kubelet, "new", Unknown},
		{"1.3.0", Scheduler, "old", Unknown},
		{"1.2.3", FeatureGates, "Gate", Absent},
		{"1.2.4", FeatureGates, "Gate", Unknown},
		{"1.6.9", FeatureGates, "Gate", LockedOn},
	} {
		v, _ := matrix.ParseVersion(c.version)
		if got := table.StateIn(v, c.program, c.name); got != c.want {
			t.Errorf("%s %s in %s: got %c, want %c", c.program, c.name, c.version, got, c.want)
		}
	}
}
