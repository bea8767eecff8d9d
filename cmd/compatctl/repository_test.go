package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/compatctl/compatctl/internal/testutil/charttest"
	"github.com/compatctl/compatctl/internal/testutil/githubtest"
	"github.com/compatctl/compatctl/internal/testutil/gittest"
)

// The scripts about whole repositories also have these commands, beside those of charttest, githubtest and gittest:
//
//	chart FOLDER VERSION   write a healthy chart that is named after its folder, keeping any templates that are there
//	narrow FOLDER          make that chart need Helm 3.17
func TestRepository(t *testing.T) {
	runScripts(t, "repository", map[string]scriptCommand{
		"chart": writeChart, "narrow": narrowChart, "commit": gittest.Commit, "charts": charttest.Command, "github": githubtest.Command,
		"many": writeCharts, "conforms": conforms, "wellformed": wellFormed,
	})
}

func chartFiles(name, version string) map[string]string {
	return map[string]string{
		"Chart.yaml":            fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", name, version),
		"templates/config.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}-" + name + "\ndata:\n  size: small\n",
	}
}

func writeChart(ts *testscript.TestScript, _ bool, args []string) {
	folder := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Join(folder, "templates"), 0o755))
	for name, text := range chartFiles(filepath.Base(folder), args[1]) {
		if path := filepath.Join(folder, name); name == "Chart.yaml" || !exists(path) {
			ts.Check(os.WriteFile(path, []byte(text), 0o644))
		}
	}
}

// writeCharts is the command "many FOLDER COUNT".
func writeCharts(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	for i := range count {
		writeChart(ts, false, []string{filepath.Join(args[0], fmt.Sprint("chart-", i)), "1.0.0"})
	}
}

func narrowChart(ts *testscript.TestScript, _ bool, args []string) {
	substitute(ts, false, []string{filepath.Join(args[0], "templates", "config.yaml"), "small", `{{ toYamlPretty "small" }}`})
}

func BenchmarkOneChangedChartAmong300(b *testing.B) {
	repo := gittest.New(b)
	var tags strings.Builder
	for i := range 300 {
		name := fmt.Sprintf("chart-%d", i)
		files := chartFiles(name, "1.0.0")
		files["values.yaml"] = strings.Repeat("# A line of documentation.\n", 200) + "{}\n"
		for n := range 10 {
			files[fmt.Sprintf("templates/more-%d.yaml", n)] = strings.ReplaceAll(files["templates/config.yaml"], name, fmt.Sprint(name, "-", n))
		}
		for file, text := range files {
			repo.Write(map[string]string{"charts/" + name + "/" + file: text})
		}
		fmt.Fprintf(&tags, "%s-1.0.0 ", name)
	}
	repo.Commit(nil, strings.Fields(tags.String())...)
	repo.Write(map[string]string{"charts/chart-150/Chart.yaml": chartFiles("chart-150", "1.0.1")["Chart.yaml"]})
	b.Chdir(repo.Root)
	for _, previous := range []string{"git:main", "git:"} {
		b.Run(previous, func(b *testing.B) {
			for b.Loop() {
				var report strings.Builder
				root := newRootCommand()
				root.SetArgs([]string{"gate", "--changed", "--previous", previous})
				root.SetOut(&report)
				root.SetErr(io.Discard)
				if err := root.Execute(); err != nil || !strings.Contains(report.String(), "299 units are unchanged") {
					b.Fatal(err, report.String())
				}
			}
		})
	}
}
