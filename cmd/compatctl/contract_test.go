package main

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/output/matrixview"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/rules"
	"github.com/compatctl/compatctl/internal/testutil/runner"
)

// contractFile lists, one to a line, what programs written against a release rely on.
const contractFile = "testdata/contract.txt"

// The list may only grow: -update adds to it and never removes a line.
func TestContract(t *testing.T) {
	data, err := os.ReadFile(contractFile)
	if err != nil {
		t.Fatal(err)
	}
	var frozen []string
	for line := range strings.Lines(string(data)) {
		frozen = append(frozen, strings.TrimSpace(line))
	}
	current := slices.Concat(commandContract(newRootCommand()), actionContract(t), jsonContract())
	for _, id := range rules.IDs() {
		current = append(current, "rule "+id)
	}
	for _, promised := range frozen {
		if !slices.Contains(current, promised) {
			t.Errorf("%q was released and is gone", promised)
		}
	}
	if *update {
		grown := slices.Compact(slices.Sorted(slices.Values(slices.Concat(frozen, current))))
		keepFresh(t, contractFile, strings.Join(grown, "\n")+"\n")
		return
	}
	for _, offered := range current {
		if !slices.Contains(frozen, offered) {
			t.Errorf("%s lacks %q; run make docs", contractFile, offered)
		}
	}
}

func commandContract(cmd *cobra.Command) []string {
	lines := []string{"command " + cmd.CommandPath()}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		lines = append(lines, "flag "+cmd.CommandPath()+" --"+flag.Name)
		if flag.Shorthand != "" {
			lines = append(lines, "flag "+cmd.CommandPath()+" -"+flag.Shorthand+" for --"+flag.Name)
		}
	})
	for _, child := range cmd.Commands() {
		lines = append(lines, commandContract(child)...)
	}
	return lines
}

func actionContract(t *testing.T) []string {
	t.Helper()
	action, err := runner.Read("../../action.yml")
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for name := range action.Inputs {
		lines = append(lines, "action input "+name)
	}
	for name := range action.Outputs {
		lines = append(lines, "action output "+name)
	}
	return lines
}

func jsonContract() []string {
	return slices.Concat(
		jsonKeys("json report ", reflect.TypeFor[result.Report](), nil),
		jsonKeys("json matrix-show ", reflect.TypeFor[matrixview.Overview](), nil),
		jsonKeys("json matrix-usable ", reflect.TypeFor[matrixview.Answer](), nil),
		jsonKeys("json matrix-verify ", reflect.TypeFor[history.Verification](), nil),
	)
}

// jsonKeys returns the path of every key below a type. A type that holds itself is listed once.
func jsonKeys(prefix string, t reflect.Type, above []reflect.Type) []string {
	for t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || slices.Contains(above, t) {
		return nil
	}
	var keys []string
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			keys = append(keys, prefix+"."+name)
			keys = append(keys, jsonKeys(prefix+"."+name, field.Type, append(above, t))...)
		}
	}
	return keys
}
