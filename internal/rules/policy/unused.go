package policy

import (
	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var waiverUnused = &rule.Rule{
	ID:      "waiver-unused",
	Summary: "A waiver that covers no finding",
	Breaks:  "A waiver that outlives its finding hides the next fault of that kind. One with a wrong `file` never covered anything.",
	Fix:     "Remove the waiver, or correct its `rule` or `file`.",
	Limitations: "It says nothing of a waiver whose rule did not run, such as a comparison without a previous release. " +
		"Only `gate` sees a whole release, so other commands give a note, and only for files that they were given.",
	Evidence: manual,
}

// Unused returns the finding about a waiver, in the policy file at path, that covers nothing.
func Unused(path string, w matrix.Waiver) result.Finding {
	f := aboutWaiver(waiverUnused, path, w, "is unused")
	f.Detail = "It covers no finding, and would hide the next one."
	f.Fix = "remove the waiver, or correct its rule or file"
	return f
}

// IsUnused reports whether a finding is one that Unused returns.
func IsUnused(f result.Finding) bool { return f.Rule == waiverUnused.ID }
