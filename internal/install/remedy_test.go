package install

import "testing"

func TestShellLine(t *testing.T) {
	got := shellLine([]string{"clusterctl", "-i", "aws:v1.2.3,azure", "", "it's $HOME", "https://me:hunter2@host.invalid/a.yaml?token=hunter2"})
	if want := `clusterctl -i aws:v1.2.3,azure '' 'it'\''s $HOME' https://host.invalid/a.yaml`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
