package policy

import (
	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var waiverExpired = &rule.Rule{
	ID:          "waiver-expired",
	Summary:     "A waiver whose `until` has been reached, while what it covered is still there",
	Breaks:      "The waiver no longer applies, so the findings that it covered count again. If `until` is a release, the waiver also ends for its release candidates.",
	Fix:         "Fix the findings and remove the waiver, or move `until`.",
	Limitations: "If `until` is a release and the version of the files is unknown, the waiver applies and its expiry is listed as not checked.",
	Evidence:    manual,
}

// Expired returns the finding about a waiver, in the policy file at path, that has ended.
func Expired(path string, w matrix.Waiver) result.Finding {
	f := aboutWaiver(waiverExpired, path, w, "expired with "+w.Until)
	f.Detail, f.Fix = "What it covered counts again.", "fix the findings and remove the waiver, or move `until`"
	return f
}
