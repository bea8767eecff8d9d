package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/output/report"
)

func keepFresh(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, _ := os.ReadFile(path)
	if diff := cmp.Diff(string(got), want); diff != "" {
		t.Errorf("%s is stale; run make docs\n%s", path, diff)
	}
}

func TestDocsRules(t *testing.T) { keepFresh(t, "../../docs/rules.md", report.RuleManual()) }

func pages(t *testing.T) map[string]string {
	t.Helper()
	top, _ := filepath.Glob("../../*.md")
	manual, _ := filepath.Glob("../../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(top, manual...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n.*?^```$")
	shellBlock   = regexp.MustCompile("(?ms)^```(sh|yaml)\n.*?^```$")
	invocation   = regexp.MustCompile(`(?m)(?:^|run: |\| )\s*(?:\w+=\S+ )*(?:go run \./cmd/)?compatctl ([^|>#\n]*)`)
)

// A console block is a transcript. The commands of a page run in order, in a scratch folder with a copy of examples/.
func TestDocsTranscripts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the transcripts need a POSIX shell")
	}
	for path, text := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			home := t.TempDir()
			if err := os.CopyFS(filepath.Join(home, "examples"), os.DirFS("../../examples")); err != nil {
				t.Fatal(err)
			}
			shell := transcript{home: home, folder: home}
			keepFresh(t, path, consoleBlock.ReplaceAllStringFunc(text, shell.replay))
		})
	}
}

type transcript struct{ home, folder string }

func (s *transcript) replay(block string) string {
	var fresh strings.Builder
	for line := range strings.Lines(block) {
		command, isCommand := strings.CutPrefix(strings.TrimSpace(line), "$ ")
		if !isCommand || line[0] != '$' {
			continue
		}
		fresh.WriteString(line)
		if folder, isCd := strings.CutPrefix(command, "cd "); isCd {
			s.folder = filepath.Join(s.folder, folder)
			continue
		}
		shell := exec.Command("sh", "-c", command)
		shell.Dir, shell.Env = s.folder, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "GORACE=atexit_sleep_ms=0"}
		output, _ := shell.CombinedOutput() // many transcripts show a refusal
		fresh.WriteString(strings.ReplaceAll(string(output), s.home, "~"))
	}
	return "```console\n" + fresh.String() + "```"
}

// Commands that need a network, a cluster or the reader's own files stand in sh blocks and in the help.
// Their subcommands and flags must exist.
func TestDocsCommandLines(t *testing.T) {
	examples := map[string]string{}
	for path, text := range pages(t) {
		examples[path] = strings.Join(shellBlock.FindAllString(text, -1), "\n")
	}
	var collect func(*cobra.Command)
	collect = func(cmd *cobra.Command) {
		if examples[cmd.CommandPath()] = cmd.Example; cmd.Example == "" {
			t.Errorf("%s has no examples", cmd.CommandPath())
		}
		for _, child := range cmd.Commands() {
			collect(child)
		}
	}
	collect(newRootCommand())
	for where, text := range examples {
		for _, match := range invocation.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", " "), -1) {
			cmd, args, err := newRootCommand().Find(strings.Fields(match[1]))
			if err == nil {
				err = cmd.ParseFlags(args)
			}
			if err != nil {
				t.Errorf("%s: compatctl %s: %v", where, match[1], err)
			}
		}
	}
}

// The picture in the README is what matrix show draws for the example provider.
func TestDocsPicture(t *testing.T) {
	record := filepath.Join(t.TempDir(), "compatibility.yaml")
	if output, err := exec.Command("compatctl", "matrix", "record", "--record", record, "../../examples/infrastructure-wren").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	picture, err := exec.Command("compatctl", "matrix", "show", "--record", record, "-o", "svg").Output()
	if err != nil {
		t.Fatal(err)
	}
	keepFresh(t, "../../docs/compatibility.svg", string(picture))
}
