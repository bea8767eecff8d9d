package report

import (
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/compatctl/compatctl/compat/result"
)

var gitLabSeverities = map[result.Severity]string{result.Error: "critical", result.Warning: "minor"}

// writeGitLab writes a code quality report. It has the errors and the warnings, and each unit that could not be judged.
func writeGitLab(w io.Writer, r *result.Report, options Options) error {
	issues := []object{}
	seen := map[string]int{}
	add := func(check, severity, file string, line int, identity, description string) {
		path := repositoryPath(options.Root, file)
		// GitLab tells new issues from old ones by the fingerprint, so that leaves out the line number.
		key := check + "\x00" + path + "\x00" + identity
		seen[key]++
		issues = append(issues, object{
			"type": "issue", "categories": []string{"Compatibility"}, "check_name": check, "severity": severity, "description": Printable(description),
			"fingerprint": fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", key, seen[key]))),
			"location":    object{"path": path, "lines": object{"begin": max(line, 1)}},
		})
	}
	for _, f := range r.Findings {
		if severity := gitLabSeverities[f.Severity]; severity != "" {
			add(f.Rule, severity, f.File, f.Line, f.Excerpt.Before+f.Excerpt.Marked+f.Excerpt.After, f.Message+"; fix: "+f.Fix)
		}
	}
	for _, unit := range r.Units {
		if unit.Error != "" {
			add("could-not-tell", "blocker", unit.Path, 0, "", "could not be judged: "+unit.Error)
		}
	}
	return JSON(w, issues)
}
