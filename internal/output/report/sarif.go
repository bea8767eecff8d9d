package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/rules"
)

// GitHub refuses a run with more results, and a rule with a longer description.
const (
	sarifResults     = 25_000
	sarifDescription = 1024
)

type object = map[string]any

func message(text string) object { return object{"text": text} }

func writeSARIF(w io.Writer, r *result.Report, options Options) error {
	all := rules.All()
	descriptors := make([]object, len(all))
	for i, described := range all {
		descriptors[i] = sarifRule(described)
	}
	notices := slices.Clone(r.Notices)
	for _, u := range r.NotChecked {
		notices = append(notices, "not checked: "+uncheckedLine(u))
	}
	// GitHub ignores suppressions, and would open an alert for a waived finding that is among the results.
	for _, line := range waivedLines(r.Waived) {
		notices = append(notices, "waived: "+line)
	}
	results := sarifFindings(r, options.Root)
	if len(results) > sarifResults {
		notices = append(notices, fmt.Sprintf("%d findings are left out", len(results)-sarifResults))
		results = results[:sarifResults]
	}
	notifications := make([]object, len(notices))
	for i, notice := range notices {
		notifications[i] = object{"level": "note", "message": message(sarifText(notice))}
	}
	return JSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool": object{"driver": object{
				"name": "compatctl", "version": options.Version, "informationUri": "https://github.com/compatctl/compatctl", "rules": descriptors,
			}},
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
			"columnKind":  "unicodeCodePoints",
			"results":     results,
			"properties":  object{"verdict": r.Verdict, "clients": r.Clients},
		}},
	})
}

func sarifRule(r *rule.Rule) object {
	breaks := []rune(r.Breaks)
	return object{
		"id":               r.ID,
		"shortDescription": message(r.Summary),
		"fullDescription":  message(string(breaks[:min(len(breaks), sarifDescription)])),
		"help":             message(r.Fix + " " + r.Limitations),
		"helpUri":          r.Evidence,
	}
}

// sarifFindings puts errors first, so that the limit cuts what matters least.
func sarifFindings(r *result.Report, root string) []object {
	results := []object{}
	seen := map[string]int{}
	add := func(f result.Finding) {
		path := repositoryPath(root, f.File)
		// The fingerprint leaves out the line number, so that an alert survives edits above it.
		// It has a key of its own, since GitHub computes primaryLocationLineHash itself.
		hash := fmt.Sprintf("%.8x", sha256.Sum256([]byte(f.Rule+"\x00"+path+"\x00"+f.Excerpt.Before+f.Excerpt.Marked+f.Excerpt.After)))
		seen[hash]++
		line, column := max(f.Line, 1), max(f.Column, 1)
		endColumn := max(f.EndColumn, 1)
		if f.EndLine <= line {
			endColumn = max(endColumn, column+1)
		}
		results = append(results, object{
			"ruleId": f.Rule, "level": f.Severity,
			"message": message(sarifText(f.Message + ". " + strings.Join(advice(f), " "))),
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: path}).String()},
				"region":           object{"startLine": line, "startColumn": column, "endLine": max(f.EndLine, line), "endColumn": endColumn},
			}}},
			"partialFingerprints": object{"compatctlFinding/v1": fmt.Sprintf("%s:%d", hash, seen[hash])},
		})
	}
	for _, severity := range severities {
		for _, f := range r.Findings {
			if f.Severity == severity {
				add(f)
			}
		}
	}
	return results
}

// In a SARIF message, brackets make a link.
var sarifText = strings.NewReplacer("[", `\[`, "]", `\]`).Replace
