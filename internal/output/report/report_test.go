package report

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/compat/result"
)

const awkward = "50% <b>x</b> | [a](b) @team ```\n::error::forged\x1b[31m"

func written(t *testing.T, format string, r *result.Report, options Options) string {
	t.Helper()
	write, err := For(format)
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	if err := write(&b, r, options); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func reportWith(n int) *result.Report {
	r := &result.Report{Verdict: result.Incompatible, Clients: []result.Client{{Name: "clusterctl", Compatible: "<1.0.0 || >=2.0.0"}}}
	for i := range n {
		r.Findings = append(r.Findings, result.Finding{
			Rule: "yaml-invalid", Severity: result.Error, File: "out/a,b: c.yaml", Line: i + 1, Column: 3, EndLine: i + 1, EndColumn: 5,
			Message: awkward, Fix: fmt.Sprint("fix ", i), Excerpt: result.Excerpt{Marked: awkward},
		})
		r.Files.Skipped = append(r.Files.Skipped, result.Skipped{File: awkward, Reason: "odd"})
	}
	return r
}

func TestTextHasColourOnlyWhenAsked(t *testing.T) {
	if plain := written(t, "text", reportWith(1), Options{}); strings.Contains(plain, "\x1b") {
		t.Errorf("an escape got through: %q", plain)
	}
	if coloured := written(t, "text", reportWith(1), Options{Color: true}); !strings.Contains(coloured, "\x1b[1;31merror") {
		t.Errorf("no colour in %q", coloured)
	}
}

func TestMarkdownKeepsTextTextAndFitsAComment(t *testing.T) {
	text := written(t, "markdown", reportWith(1), Options{})
	prose := regexp.MustCompile("(?ms)^````\n.*?^````$").ReplaceAllString(text, "")
	for _, live := range []string{"<b>", "[a](b)", "@team", "\n::error", "\x1b", "```"} {
		if strings.Contains(prose, live) {
			t.Errorf("%q is live in:\n%s", live, text)
		}
	}
	if !strings.Contains(text, "| `<1.0.0 \\|\\| >=2.0.0` |") {
		t.Errorf("the range breaks its cell:\n%s", text)
	}
	if long := written(t, "markdown", reportWith(5000), Options{}); len(long) > 65_000 || !strings.Contains(long, "more did not fit") {
		t.Errorf("a long report has %d bytes", len(long))
	}
}

func TestAnnotations(t *testing.T) {
	root, _ := filepath.Abs("..")
	commands, log, _ := strings.Cut(written(t, "github", reportWith(25), Options{Root: root}), "::stop-commands::")
	lines := strings.Split(strings.TrimSpace(commands), "\n")
	if len(lines) != annotationsShown || !strings.Contains(lines[len(lines)-1], "16 more") {
		t.Errorf("got %d commands, the last %q", len(lines), lines[len(lines)-1])
	}
	if want := "::error file=report/out/a%2Cb%3A c.yaml,line=1,col=3,endColumn=4,title=compatctl%3A yaml-invalid::50%25 "; !strings.HasPrefix(lines[0], want) {
		t.Errorf("got %q, want %q", lines[0], want)
	}
	if token, _, _ := strings.Cut(log, "\n"); len(token) < 20 || !strings.HasSuffix(log, "\n::"+token+"::\n") {
		t.Errorf("commands are not resumed with the token %q", token)
	}
}

func TestSARIF(t *testing.T) {
	r := reportWith(sarifResults + 1)
	r.Findings[0].Line, r.Findings[0].Column, r.Findings[0].EndLine, r.Findings[0].EndColumn = 0, 0, 0, 0
	var log struct {
		Runs []struct {
			Results []struct {
				Locations []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           map[string]int
					}
				}
				PartialFingerprints map[string]string
			}
		}
	}
	if err := json.Unmarshal([]byte(written(t, "sarif", r, Options{})), &log); err != nil {
		t.Fatal(err)
	}
	results := log.Runs[0].Results
	if len(results) != sarifResults {
		t.Errorf("%d results", len(results))
	}
	at := results[0].Locations[0].PhysicalLocation
	if got := fmt.Sprint(at.ArtifactLocation.URI, at.Region); got != "out/a,b:%20c.yamlmap[endColumn:2 endLine:1 startColumn:1 startLine:1]" {
		t.Errorf("a finding without a line is at %s", got)
	}
	if key := "compatctlFinding/v1"; results[1].PartialFingerprints[key] == results[2].PartialFingerprints[key] {
		t.Error("two findings share a fingerprint")
	}
}

func TestSARIFOpensNoAlertForAWaivedFinding(t *testing.T) {
	r := &result.Report{Waived: []result.Waived{{Finding: reportWith(1).Findings[0], Reason: "Announced."}}}
	if log := written(t, "sarif", r, Options{}); !strings.Contains(log, `"results": []`) || !strings.Contains(log, "Announced.") {
		t.Errorf("%.2000s", log)
	}
}

func TestOnlyFormatsForPeopleShortenLists(t *testing.T) {
	r := &result.Report{NotChecked: []result.Unchecked{{What: "field types in A, B, C, D, E, F, G, H, I", Reason: "see `docs`"}}}
	for format, want := range map[string]string{
		"text":     "field types in A, B, C, … 5 more …, I: see `docs`",
		"markdown": "field types in A, B, C, … 5 more …, I: see `docs`",
		"json":     "A, B, C, D, E, F, G, H, I",
	} {
		if got := written(t, format, r, Options{}); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", format, want, got)
		}
	}
}
