package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/rules"
	"github.com/compatctl/compatctl/matrix"
)

var update = flag.Bool("update", false, "rewrite expected output in scripts and docs")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"compatctl": main})
}

type scriptCommand = func(ts *testscript.TestScript, negated bool, args []string)

// runScripts runs the scripts in a folder of testdata, with $EXAMPLES set and these commands beside extra:
//
//	status N ARGS...                  run compatctl, which must exit with N
//	fires SEVERITY FILE[:LINE] ARGS...  the script's rule must report that
//	silent ARGS...                    the script's rule must report no warning or error
//	provider FOLDER VERSION CONTRACT  write a healthy provider, keeping the files that are there
//	sub FILE OLD NEW                  replace text that the file holds; \n in either is a line break
//	resave FORM FILE...               save files again, as crlf, bom, utf16 or another of forms
func runScripts(t *testing.T, folder string, extra map[string]scriptCommand) {
	t.Helper()
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	commands := map[string]scriptCommand{"status": status, "fires": fires, "silent": silent, "provider": writeProvider, "sub": substitute, "resave": resave}
	maps.Copy(commands, extra)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", folder), Cmds: commands, UpdateScripts: *update, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}

func TestCommands(t *testing.T) { runScripts(t, "scripts", nil) }

// Each script in testdata/rules is named after the rule that it tests.
func TestRules(t *testing.T) { runScripts(t, "rules", nil) }

func TestEveryRuleIsTestedAndExplained(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range rules.All() {
		if seen[r.ID] || r.Summary == "" || r.Breaks == "" || r.Fix == "" || r.Limitations == "" || !strings.HasPrefix(r.Evidence, "https://") {
			t.Errorf("%s: the id repeats, or a part of its page is missing", r.ID)
		}
		seen[r.ID] = true
		scripts, _ := filepath.Glob(filepath.Join("testdata", "*", r.ID+".txtar"))
		if len(scripts) == 0 {
			t.Errorf("%s has no script in testdata/rules", r.ID)
		}
		for _, path := range scripts {
			if script, _ := os.ReadFile(path); !strings.Contains("\n"+string(script), "\nfires ") || !strings.Contains(string(script), "\nsilent ") {
				t.Errorf("%s needs a case that fires and a near miss that is silent", path)
			}
		}
	}
}

func exitStatus(ts *testscript.TestScript, args []string) int { return statusOf(ts, "compatctl", args) }

func statusOf(ts *testscript.TestScript, program string, args []string) int {
	err := ts.Exec(program, args...)
	if strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("compatctl panicked")
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	if got := strconv.Itoa(exitStatus(ts, args[1:])); got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

func findingsOfRule(ts *testscript.TestScript, args []string) []result.Finding {
	if rules.ByID(ts.Name()) == nil {
		ts.Fatalf("the script is not named after a rule")
	}
	exitStatus(ts, append([]string{args[0], "-o", "json"}, args[1:]...))
	var report result.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &report))
	var found []result.Finding
	for _, f := range report.Findings {
		if f.Rule == ts.Name() {
			found = append(found, f)
		}
	}
	return found
}

func fires(ts *testscript.TestScript, _ bool, args []string) {
	for _, f := range findingsOfRule(ts, args[2:]) {
		file := filepath.ToSlash(f.File)
		if string(f.Severity) == args[0] && f.Fix != "" && (strings.HasSuffix(file, args[1]) || strings.HasSuffix(fmt.Sprintf("%s:%d", file, f.Line), args[1])) {
			return
		}
	}
	ts.Fatalf("no %s of %s, with a fix, at %s", args[0], ts.Name(), args[1])
}

func silent(ts *testscript.TestScript, _ bool, args []string) {
	for _, f := range findingsOfRule(ts, args) {
		if f.Severity != result.Note {
			ts.Fatalf("unexpected %s at %s:%d", f.Severity, f.File, f.Line)
		}
	}
}

func writeProvider(ts *testscript.TestScript, _ bool, args []string) {
	folder := ts.MkAbs(args[0])
	v, err := matrix.ParseVersion(args[1])
	ts.Check(err)
	components, err := os.ReadFile(filepath.Join("testdata", "provider-components.yaml"))
	ts.Check(err)
	ts.Check(os.MkdirAll(folder, 0o755))
	for name, text := range map[string]string{
		"infrastructure-components.yaml": strings.NewReplacer("VERSION", args[1], "CONTRACT", args[2]).Replace(string(components)),
		"metadata.yaml": fmt.Sprintf("apiVersion: clusterctl.cluster.x-k8s.io/v1alpha3\nkind: Metadata\nreleaseSeries:\n- major: %d\n  minor: %d\n  contract: %s\n",
			v.Major(), v.Minor(), args[2]),
	} {
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			ts.Check(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
		}
	}
}

func substitute(ts *testscript.TestScript, _ bool, args []string) {
	text, old, with := ts.ReadFile(args[0]), strings.ReplaceAll(args[1], `\n`, "\n"), strings.ReplaceAll(args[2], `\n`, "\n")
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, with)), 0o644))
}
