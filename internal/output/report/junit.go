package report

import (
	"cmp"
	"encoding/xml"
	"io"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitRun struct {
	junitCounts

	XMLName xml.Name     `xml:"testsuites"`
	Name    string       `xml:"name,attr"`
	Suites  []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts

	Name  string      `xml:"name,attr"`
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes a suite for each unit. An error is a test that fails, a warning one that passes with output,
// and a check that was not made one that is skipped. Each file without either passes.
func writeJUnit(w io.Writer, r *result.Report, options Options) error {
	units := r.Units
	if len(units) == 0 {
		units = []result.Unit{{Path: "compatctl", Report: r}}
	}
	run := junitRun{Name: "compatctl"}
	for _, unit := range units {
		suite := junitSuite{Name: Printable(repositoryPath("", unit.Path))}
		for _, c := range junitCases(unit, options) {
			c.Class = suite.Name
			suite.Cases = append(suite.Cases, c)
			suite.count(c)
			run.count(c)
		}
		run.Suites = append(run.Suites, suite)
	}
	text, err := xml.MarshalIndent(run, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}

func junitCases(unit result.Unit, options Options) []junitCase {
	r := unit.Report
	if r == nil {
		return []junitCase{{Name: "the whole unit", Error: &junitMessage{Message: Printable(unit.Error)}}}
	}
	var cases []junitCase
	hasFinding := map[string]bool{}
	for _, f := range r.Findings {
		if f.Severity == result.Note {
			continue
		}
		hasFinding[f.File] = true
		f.File = repositoryPath(options.Root, f.File)
		c := junitCase{Name: Printable(place(f) + " " + f.Rule), File: Printable(f.File), Line: f.Line}
		text := Lines(strings.Join(append([]string{place(f) + ": " + string(f.Severity) + ": " + f.Message}, advice(f)...), "\n"))
		if f.Severity == result.Error || options.FailsOnWarnings {
			c.Failure = &junitMessage{Message: Printable(f.Message), Type: f.Rule, Text: text}
		} else {
			c.Output = text
		}
		cases = append(cases, c)
	}
	for _, file := range r.Files.Checked {
		if !hasFinding[file] {
			hasFinding[file] = true
			path := Printable(repositoryPath(options.Root, file))
			cases = append(cases, junitCase{Name: path, File: path})
		}
	}
	for _, u := range r.NotChecked {
		cases = append(cases, junitCase{Name: Printable(strings.TrimSuffix(uncheckedLine(u), ": "+u.Reason)), Skipped: &junitMessage{Message: Printable(u.Reason)}})
	}
	if len(cases) == 0 { // CI systems take a report without tests for a failure
		cases = append(cases, junitCase{Name: Printable(cmp.Or(strings.Join(r.Notices, "; "), "nothing to report"))})
	}
	return cases
}
