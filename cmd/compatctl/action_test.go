package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/compatctl/compatctl/internal/testutil/githubtest"
	"github.com/compatctl/compatctl/internal/testutil/gittest"
	"github.com/compatctl/compatctl/internal/testutil/runner"
)

// The scripts run the last step of action.yml as it is written, with the test's binary in place of the one that
// the steps before it build. e2e runs those too.
//
//	step N [INPUT=VALUE...]   the step must exit with N; leaves outputs.txt and summary.md, and sets $OUT_NAME for each output
//	envfile NAME FILE         set a variable to the text of a file
//	pull OWNER/REPO N FILE... a pull request that adds these files, or renames OLD=>NEW, starts the workflow
func TestAction(t *testing.T) {
	action, err := runner.Read("../../action.yml")
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, "action", map[string]scriptCommand{
		"github":  githubtest.Command,
		"commit":  gittest.Commit,
		"envfile": func(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], ts.ReadFile(args[1])) },
		"pull":    startPull,
		"step":    func(ts *testscript.TestScript, _ bool, args []string) { runLastStep(ts, action, args) },
	})
}

func startPull(ts *testscript.TestScript, _ bool, args []string) {
	number, err := strconv.Atoi(args[1])
	ts.Check(err)
	files := map[string]string{"docs/v9.9.9.md": "modified"}
	for _, file := range args[2:] {
		files[file] = "added"
		if old, renamed, found := strings.Cut(file, "=>"); found {
			delete(files, file)
			files[renamed] = "renamed from " + old
		}
	}
	githubtest.Of(ts).AddPullFiles(args[0], number, files)
	ts.Check(os.WriteFile(ts.MkAbs("event.json"), []byte(`{"pull_request": {"number": `+args[1]+`}}`), 0o644))
	ts.Setenv("GITHUB_EVENT_PATH", ts.MkAbs("event.json"))
	ts.Setenv("GITHUB_REF", "refs/pull/"+args[1]+"/merge")
}

func runLastStep(ts *testscript.TestScript, action *runner.Action, args []string) {
	temp := ts.MkAbs(".runner")
	ts.Check(os.RemoveAll(temp))
	ts.Check(os.MkdirAll(filepath.Join(temp, "compatctl-bin"), 0o755))
	ts.Check(os.WriteFile(filepath.Join(temp, "compatctl-bin", "compatctl"), []byte("#!/bin/sh\nexec compatctl \"$@\"\n"), 0o755))
	for name, value := range map[string]string{
		"RUNNER_TEMP": temp, "GITHUB_WORKSPACE": ts.MkAbs("."), "GITHUB_OUTPUT": ts.MkAbs("outputs.txt"), "GITHUB_STEP_SUMMARY": ts.MkAbs("summary.md"),
		"GITHUB_ACTIONS": "true", "GITHUB_SERVER_URL": ts.Getenv("SERVER_URL"), "GITHUB_API_URL": ts.Getenv("API_URL"), "GITHUB_REPOSITORY": "example/wren",
	} {
		ts.Setenv(name, value)
	}
	ts.Check(os.WriteFile(ts.MkAbs("outputs.txt"), nil, 0o644))
	ts.Check(os.WriteFile(ts.MkAbs("summary.md"), nil, 0o644))
	inputs := map[string]string{"token": ts.Getenv("READ_TOKEN")}
	for _, input := range args[1:] {
		name, value, _ := strings.Cut(input, "=")
		inputs[name] = value
	}
	step := action.Runs.Steps[len(action.Runs.Steps)-1]
	command := append(action.Env(step, inputs), "bash", "-e", "-o", "pipefail", "-c", step.Run)
	if got := strconv.Itoa(statusOf(ts, "env", command)); got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
	for name, value := range runner.Outputs(ts.ReadFile("outputs.txt")) {
		if !strings.Contains(action.Outputs[name].Value, "steps."+step.ID+".outputs."+name) {
			ts.Fatalf("action.yml does not pass the output %s on", name)
		}
		ts.Setenv("OUT_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_")), value)
	}
}

func TestActionInputsReachTheShellOnlyThroughTheEnvironment(t *testing.T) {
	action, err := runner.Read("../../action.yml")
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") || step.Run != "" && step.Shell == "" {
			t.Errorf("a step has an expression in its script, or no shell: %s", step.Run)
		}
	}
}
