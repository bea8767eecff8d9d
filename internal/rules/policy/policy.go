// Package policy holds the rules about compatctl.yaml. They judge what the other rules found,
// so they have no Check: the engine asks for their findings when the others have run.
package policy

import (
	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// Rules is the family.
var Rules = []*rule.Rule{waiverExpired, waiverUnused}

const manual = "https://github.com/compatctl/compatctl/blob/main/docs/project-files.md#waivers"

func aboutWaiver(r *rule.Rule, path string, w matrix.Waiver, predicate string) result.Finding {
	subject := "the waiver of " + w.Rule
	if w.File != "" {
		subject += " for " + w.File
	}
	return result.Finding{Rule: r.ID, Severity: result.Warning, File: path, Line: w.Line, Column: w.Column, Message: subject + " " + predicate}
}
