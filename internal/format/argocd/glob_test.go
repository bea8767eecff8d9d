package argocd

import "testing"

func TestGlob(t *testing.T) {
	for test, want := range map[[2]string]bool{
		{"*.yaml", "a/b.yaml"}: true, {"*.yaml", "a.yml"}: false, {"a.yaml", "axyaml"}: false, {"?.yaml", "ab.yaml"}: false,
		{"{*.yml,env/{a,b}.yaml}", "env/b.yaml"}: true, {"{a,b}", "ab"}: false, {"a,b", "a,b"}: true,
		{"[a-c].yaml", "b.yaml"}: true, {"[!a-c].yaml", "b.yaml"}: false, {"[*]", "a"}: false, {`\*`, "*"}: true,
		{"", "a"}: false, {"{a", "a"}: false, {"[a", "a"}: false,
	} {
		if compileGlob(test[0])(test[1]) != want {
			t.Errorf("%q on %q: want %v", test[0], test[1], want)
		}
	}
}
