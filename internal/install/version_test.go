package install

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

var versionForms = []string{
	"%s\n",
	"%s\r\n\nNew clusterctl version available: v0.3.9 -> v0.3.25\n",
	`clusterctl version: &version.Info{Major:"0", Minor:"3", GitVersion:"%s", GitCommit:"beff", GoVersion:"go1.13.9"}`,
	"{\n  \"clusterctl\": {\n    \"major\": \"1\",\n    \"gitVersion\": \"%s\",\n    \"goVersion\": \"go1.24.1\"\n  }\n}\n",
	"clusterctl:\r\n  compiler: gc\r\n  gitVersion: %s\r\n  goVersion: go1.24.1\r\n",
}

func TestVersionInEveryForm(t *testing.T) {
	seeded.Check(t, 200, func(t *rapid.T) {
		want := rapid.StringMatching(`v?[1-9]\.[0-9]{1,2}\.[0-9](-rc\.0)?(-5-[0-9a-f]{14})?(-dirty)?`).Draw(t, "version")
		output := fmt.Sprintf(rapid.SampledFrom(versionForms).Draw(t, "form"), want)
		if got, err := versionIn(output); err != nil || got.Text() != want {
			t.Fatalf("%q gave %s, %v", output, got.Text(), err)
		}
	})
}

func TestUnstampedIsNoVersion(t *testing.T) {
	outputs := []string{"", "clusterctl:\n  goVersion: go1.24.1\n", `{"clusterctl": {"goVersion": "go1.24.1"}}`, "v0.0.0-master+$Format:%H$", "Usage: 1.2"}
	for _, form := range versionForms[2:] {
		outputs = append(outputs, fmt.Sprintf(form, ""))
	}
	for _, output := range outputs {
		if got, err := versionIn(output); err == nil {
			t.Errorf("%q gave %s", output, got)
		}
	}
}

func FuzzVersionIn(f *testing.F) {
	for _, form := range versionForms {
		f.Add(fmt.Sprintf(form, "v1.2.3"))
	}
	f.Fuzz(func(t *testing.T, output string) {
		if v, err := versionIn(output); v.IsZero() == (err == nil) {
			t.Fatalf("%v, %v", v, err)
		}
	})
}

func TestProgramName(t *testing.T) {
	for path, want := range map[string]string{
		"/opt/clusterctl": "clusterctl", `C:\bin\Kubectl.exe`: "kubectl", "./clusterctl-linux-amd64": "clusterctl",
		"clusterctl_v1.9.4": "clusterctl", "kubectl1.30": "kubectl", "kubectl-krew": "kubectl-krew", "clusterctl-compat": "clusterctl-compat",
	} {
		if got := programName(path); got != want {
			t.Errorf("%s stands for %s, want %s", path, got, want)
		}
	}
}
