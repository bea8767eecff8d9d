//go:build e2e

package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/testutil/githubtest"
	"github.com/compatctl/compatctl/internal/testutil/runner"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Every script step of action.yml runs, the build included, in a workspace that is not the checkout.
func TestActionBuildsItselfAndGates(t *testing.T) {
	checkout, _ := filepath.Abs("..")
	action, err := runner.Read(filepath.Join(checkout, "action.yml"))
	if err != nil {
		t.Fatal(err)
	}
	hub := githubtest.Start()
	defer hub.Close()
	wren, temp := filepath.Join(checkout, "examples", "infrastructure-wren"), t.TempDir()
	assets := map[string][]byte{}
	for _, name := range []string{"infrastructure-components.yaml", "metadata.yaml"} {
		assets[name] = []byte(readFile(t, filepath.Join(wren, "v0.4.1", name)))
	}
	hub.Add("example/wren", githubtest.Release{Tag: "v0.4.1", Assets: assets})
	env := append(os.Environ(), "GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH="+checkout, "RUNNER_TEMP="+temp, "COMPATCTL_CACHE_DIR="+t.TempDir(),
		"GITHUB_OUTPUT="+filepath.Join(temp, "outputs"), "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"), "GITHUB_EVENT_PATH=",
		"GITHUB_SERVER_URL="+hub.URL, "GITHUB_API_URL="+hub.API, "COMPATCTL_GITHUB_URL="+hub.URL,
		"GITHUB_REPOSITORY=example/wren", "GITHUB_REF=refs/tags/v0.4.2")
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} { // an empty cache would take minutes
		folder, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		env = append(env, name+"="+strings.TrimSpace(string(folder)))
	}
	inputs := map[string]string{"path": filepath.Join(wren, "v0.4.2"), "token": githubtest.ReadToken}
	for i, step := range action.Runs.Steps {
		if step.Run == "" {
			continue
		}
		cmd := exec.Command("bash", "-e", "-o", "pipefail", "-c", step.Run)
		cmd.Dir, cmd.Env = t.TempDir(), slices.Concat(env, action.Env(step, inputs))
		output, err := cmd.CombinedOutput()
		exit, failed := errors.AsType[*exec.ExitError](err)
		if last := i == len(action.Runs.Steps)-1; last != failed || failed && exit.ExitCode() != 1 {
			t.Fatalf("%s: %v\n%s", step.Run, err, output)
		}
	}
	if outputs := readFile(t, filepath.Join(temp, "outputs")); runner.Outputs(outputs)["verdict"] != "incompatible" {
		t.Errorf("outputs:\n%s", outputs)
	}
	if summary := readFile(t, filepath.Join(temp, "summary")); !strings.Contains(summary, "after `v0.4.1`") {
		t.Errorf("summary:\n%s", summary)
	}
}

// The Action is named as a local one, so that actionlint also checks the inputs and outputs that the workflows use.
func TestWorkflowsInTheManualPassActionlint(t *testing.T) {
	workflows := regexp.MustCompile("(?ms)^```yaml\n(name: .*?)^```$").FindAllStringSubmatch(readFile(t, "../docs/maintainers.md")+readFile(t, "../docs/repositories.md"), -1)
	if len(workflows) < 2 {
		t.Fatalf("found %d workflows", len(workflows))
	}
	project := t.TempDir()
	saveFile(t, filepath.Join(project, "action.yml"), readFile(t, "../action.yml"))
	saveFile(t, filepath.Join(project, ".git", "HEAD"), "")
	for _, workflow := range workflows {
		path := saveFile(t, filepath.Join(project, ".github", "workflows", "example.yml"), strings.ReplaceAll(workflow[1], "compatctl/compatctl@main", "./"))
		if got := run(t, nil, tool(t, "lint", "actionlint"), path); got.status != 0 {
			t.Errorf("%s%s", got.stdout, got.stderr)
		}
	}
}

func TestTheManualsWorkflowSwitchesToTheReleaseBranch(t *testing.T) {
	step := regexp.MustCompile(`(?s)Switch to the release branch\n +run: \|\n(.*?)\n      - `).FindStringSubmatch(readFile(t, "../docs/maintainers.md"))
	if step == nil {
		t.Fatal("the step is not in the manual")
	}
	const history = `
		export GIT_CONFIG_GLOBAL=/dev/null GITHUB_BASE_REF=main GITHUB_ENV="$PWD/env"
		commit() { git add -A; git -c user.name=test -c user.email=test@example.com commit -qm change; }
		git init -q -b main origin; cd origin; mkdir CHANGELOG
		echo old >CHANGELOG/v0.4.1.md; echo release-0.4 >code; commit; git branch release-0.4
		echo main >code; commit
		git clone -q . ../work; cd ../work; git checkout -q --detach; touch "$GITHUB_ENV"
	`
	for _, c := range []struct{ change, want string }{
		{"echo new >CHANGELOG/v0.4.2.md", "release-0.4\nRELEASE_TAG=v0.4.2\n"},
		{"git mv CHANGELOG/v0.4.1.md CHANGELOG/v0.4.2.md", "release-0.4\nRELEASE_TAG=v0.4.2\n"},
		{"echo new >CHANGELOG/v0.5.0-rc.0.md", "main\nRELEASE_TAG=v0.5.0-rc.0\n"},
		{"echo corrected >CHANGELOG/v0.4.1.md", "main\n"},
		{"echo new | tee CHANGELOG/v0.4.2.md >CHANGELOG/v0.5.0.md", ""},
	} {
		cmd := exec.Command("bash", "-e", "-c", history+c.change+`; commit; bash -e -c "$0" >&2; cat code "$GITHUB_ENV"`, step[1])
		cmd.Dir = t.TempDir()
		if got, err := cmd.Output(); string(got) != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %q and %v, want %q", c.change, got, err, c.want)
		}
	}
}
