package install

import (
	"fmt"
	"slices"
	"testing"
)

func TestShellLine(t *testing.T) {
	got := shellLine([]string{"clusterctl", "-i", "aws:v1.2.3,azure", "", "it's $HOME", "https://me:hunter2@host.invalid/a.yaml?token=hunter2"})
	if want := `clusterctl -i aws:v1.2.3,azure '' 'it'\''s $HOME' https://host.invalid/a.yaml`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSearchFindsAReleaseBetweenBrokenOnes(t *testing.T) {
	var tags []string
	for minor := 5; minor >= 0; minor-- {
		for patch := 9; patch >= 0; patch-- {
			tags = append(tags, fmt.Sprintf("v1.%d.%d", minor, patch))
		}
	}
	for _, c := range []struct {
		working []string
		tries   int
		want    string
		untried int
	}{
		{[]string{"v1.4.9"}, 16, "v1.4.9", 0},
		{[]string{"v1.5.0", "v1.5.1", "v1.5.2", "v1.5.3"}, 16, "v1.5.3", 0},
		{[]string{"v1.2.4"}, 64, "v1.2.4", 0},
		{[]string{"v1.2.4"}, 16, "", 44},
	} {
		got, untried := searchReleases(tags, c.tries, func(tag string) bool { return slices.Contains(c.working, tag) })
		if got != c.want || untried != c.untried {
			t.Errorf("%v: got %q with %d untried, want %q with %d", c.working, got, untried, c.want, c.untried)
		}
	}
}
