package suggest

import "testing"

func TestNearest(t *testing.T) {
	candidates := []string{"clusterctl", "kubectl", "helm"}
	for name, want := range map[string]string{
		"clustercat": "clusterctl", "hlem": "helm", "KUBECTL": "kubectl", "terraform": "", "": "",
	} {
		if got := Nearest(name, candidates); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}
