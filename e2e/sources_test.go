//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/compatctl/compatctl/internal/testutil/gittest"
)

// startRegistry starts crane's registry, and returns its address.
func startRegistry(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	_ = listener.Close()
	cmd := exec.CommandContext(t.Context(), tool(t, "crane", "crane"), "registry", "serve", "--address", address)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	for range 300 {
		if connection, err := net.Dial("tcp", address); err == nil {
			_ = connection.Close()
			return address
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatal("the registry did not start")
	return ""
}

func TestChartsThatHelmPublished(t *testing.T) {
	host, packages := startRegistry(t), t.TempDir()
	web := httptest.NewServer(http.FileServer(http.Dir(packages)))
	defer web.Close()
	helm := func(args ...string) string {
		t.Helper()
		got := run(t, nil, tool(t, "helm-3.16.4", "helm"), args...)
		if got.status != 0 {
			t.Fatalf("helm %v: %+v", args, got)
		}
		return got.stdout + got.stderr
	}
	const older, newer = "../examples/chart-heron/1.4.0", "../examples/chart-heron/1.4.1"
	digest := ""
	for _, version := range []string{"1.3.0+build.1", "1.4.0", "2.0.0-rc.1"} {
		helm("package", older, "--version", version, "--destination", packages)
		pushed := helm("push", filepath.Join(packages, "heron-"+version+".tgz"), "oci://"+host+"/charts", "--plain-http")
		digest = regexp.MustCompile(`sha256:\w+`).FindString(pushed)
	}
	helm("repo", "index", packages)

	registry, repository := "oci://"+host+"/charts/heron", "helm:"+web.URL+"/heron"
	for source, want := range map[string]string{
		registry: "1.4.0", registry + ":1.3.0+build.1": "1.3.0+build.1", registry + "@" + digest: "2.0.0-rc.1",
		repository: "1.4.0", repository + "@~1.3": "1.3.0+build.1",
	} {
		if got := run(t, nil, binary, "scan", source, "-o", "json"); got.status != 0 || !strings.Contains(got.stdout, `"release": "`+want+`"`) {
			t.Errorf("%s, want %s: %+v", source, want, got)
		}
	}
	for _, source := range []string{registry, repository} {
		if got := run(t, nil, binary, "gate", newer, "--previous", source); got.status != 1 || !strings.Contains(got.stdout, "1.4.0 worked with") {
			t.Errorf("against %s: %+v", source, got)
		}
		if got := run(t, nil, binary, "gate", older, "--previous", source, "--changed"); !strings.Contains(got.stdout, "1 unit is unchanged") {
			t.Errorf("what helm package made of the folder, in %s: %+v", source, got)
		}
	}

	// A dependency is the one that helm dependency build takes.
	for _, constraint := range []string{"*", "<1.4.0", ">=1.0.0-0"} {
		chart := t.TempDir()
		saveFile(t, filepath.Join(chart, "Chart.yaml"), fmt.Sprintf("apiVersion: v2\nname: top\nversion: 1.0.0\ndependencies:\n- {name: heron, version: %q, repository: %q}\n", constraint, web.URL))
		ours := run(t, nil, binary, "scan", chart, "-o", "json")
		helm("dependency", "update", chart)
		archives, _ := filepath.Glob(filepath.Join(chart, "charts", "*.tgz"))
		if len(archives) != 1 || !strings.Contains(ours.stdout, "/"+filepath.Base(archives[0])+"/") {
			t.Errorf("for %s Helm took %v: %+v", constraint, archives, ours)
		}
	}
}

// pre-commit builds a hook with "go install ./..." in an environment of its own. That takes minutes, so unless
// COMPATCTL_E2E_ALL is set, the hooks run the binary under test.
func TestHooksUnderPreCommit(t *testing.T) {
	hooks := gittest.New(t)
	definitions := readFile(t, "../.pre-commit-hooks.yaml")
	env := []string{"PRE_COMMIT_HOME=" + t.TempDir(), "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")}
	if os.Getenv("COMPATCTL_E2E_ALL") == "" {
		definitions = strings.ReplaceAll(definitions, "language: golang", "language: system")
	} else {
		checkout, _ := filepath.Abs("..")
		hooks.Git("pull", "--quiet", checkout, "HEAD")
		settings, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
		if err != nil {
			t.Fatal(err)
		}
		folders := strings.Fields(string(settings))
		env = slices.Concat(env, []string{"PATH=" + os.Getenv("PATH"), "GOCACHE=" + folders[0], "GOMODCACHE=" + folders[1], "GOPROXY=off"})
	}
	hooks.Commit(map[string]string{".pre-commit-hooks.yaml": definitions})

	config := regexp.MustCompile("(?ms)^```yaml\n(repos:.*?)^```$").FindStringSubmatch(readFile(t, "../docs/maintainers.md"))[1]
	config = strings.NewReplacer("https://github.com/compatctl/compatctl", hooks.Root, "COMMIT", hooks.Git("rev-parse", "HEAD")).Replace(config)
	example := func(name string) string { return readFile(t, "../examples/"+name) }
	chart := func(version string) map[string]string {
		files := map[string]string{}
		for _, name := range []string{"Chart.yaml", "values.yaml", "templates/service.yaml"} {
			files["charts/heron/"+name] = example("chart-heron/" + version + "/" + name)
		}
		return files
	}
	project := gittest.New(t)
	project.Write(chart("1.4.0"))
	project.Commit(map[string]string{".pre-commit-config.yaml": config})
	healthy := map[string]string{"metadata.yaml": example("infrastructure-wren/v0.4.1/metadata.yaml")}
	cases := []struct {
		files map[string]string
		want  string
	}{
		{healthy, `(?s)compatctl scan\.+Passed.*compatctl gate\.+Passed`},
		{map[string]string{"metadata.yaml": strings.Replace(healthy["metadata.yaml"], "major: 0", "major: zero", 1)}, `(?s)compatctl scan\.+Failed.*metadata-invalid`},
		{chart("1.4.1"), `(?s)compatctl gate\.+Failed.*helm-grammar`},
	}
	preCommit := tool(t, "pre-commit", "pre-commit")
	t.Chdir(project.Root)
	for _, c := range cases {
		project.Git("reset", "--quiet", "--hard")
		project.Write(c.files)
		project.Git("add", "--all")
		got := run(t, env, preCommit, "run")
		if !regexp.MustCompile(c.want).MatchString(got.stdout) || (got.status != 0) != strings.Contains(c.want, "Failed") {
			t.Errorf("want %s: %+v", c.want, got)
		}
	}
}
