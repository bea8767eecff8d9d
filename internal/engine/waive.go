package engine

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/rules"
	"github.com/compatctl/compatctl/internal/rules/policy"
	"github.com/compatctl/compatctl/internal/text/suggest"
	"github.com/compatctl/compatctl/matrix"
)

// checkWaivers refuses a waiver that could never apply. Package matrix, which reads them, knows no rules.
func checkWaivers(p *matrix.Policy) error {
	checked := map[string]bool{}
	for _, w := range p.Waivers() {
		if checked[w.Rule] {
			continue
		}
		checked[w.Rule] = true
		at := fmt.Sprintf("%s:%d:%d", p.Path(), w.Line, w.Column)
		switch r := rules.ByID(w.Rule); {
		case r == nil:
			return fmt.Errorf("%s: unknown rule %q%s\nRun \"compatctl explain\" for the list", at, w.Rule, suggest.Hint(w.Rule, rules.IDs()))
		case r.Check == nil:
			return fmt.Errorf("%s: %s is about a waiver, and cannot be waived", at, w.Rule)
		}
	}
	return nil
}

// waivers are those of the policy file, for one release.
type waivers struct {
	*waiverIndex

	expired []bool
}

func (r *Run) waiversFor(release matrix.Version) *waivers {
	ws := &waivers{waiverIndex: newWaiverIndex(r.request.Policy.Waivers())}
	for _, w := range ws.all {
		expired, _ := w.Expired(release, r.now)
		ws.expired = append(ws.expired, expired)
	}
	return ws
}

// covering returns the first waiver in force for the findings of a rule in a file, or nil.
func (ws *waivers) covering(ruleID, path string) *matrix.Waiver {
	for _, i := range ws.matching(ruleID, path) {
		if !ws.expired[i] {
			return &ws.all[i]
		}
	}
	return nil
}

// waive moves the errors and warnings that a waiver covers out of the findings, and reports on the waivers.
func (r *Run) waive(report *result.Report, o *outcome, pass rule.Pass) {
	report.Findings = slices.DeleteFunc(report.Findings, func(f result.Finding) bool {
		w := o.waivers.covering(f.Rule, f.File)
		if w == nil || f.Severity == result.Note {
			return false
		}
		report.Waived = append(report.Waived, result.Waived{Finding: f, Reason: w.Reason, Until: w.Until})
		return true
	})
	own := r.judgeWaivers(report, o, pass)
	at := slices.IndexFunc(report.Findings, func(f result.Finding) bool { return f.File > r.request.Policy.Path() })
	if at < 0 {
		at = len(report.Findings)
	}
	report.Findings = slices.Insert(report.Findings, at, own...)
}

// waiverUse says, for one rule, what each of its waivers matches. The maps go by a waiver's index.
type waiverUse struct {
	rule     *rule.Rule
	found    map[int]bool // a finding of any severity
	reported map[int]bool // an error or a warning that is still in the report
	checked  map[int]bool // a file of this run
}

func (r *Run) waiverUseOf(id string, report *result.Report, o *outcome, pass rule.Pass) waiverUse {
	var reported []string
	for _, f := range report.Findings {
		if f.Rule == id && f.Severity != result.Note && !f.Inherited {
			reported = append(reported, f.File)
		}
	}
	waived := rules.ByID(id)
	return waiverUse{
		rule:     waived,
		found:    o.waivers.matchingAny(id, r.placesOf(waived, o, pass)),
		reported: o.waivers.matchingAny(id, slices.Compact(reported)),
		checked:  o.waivers.matchingAny(id, report.Files.Checked),
	}
}

func (r *Run) judgeWaivers(report *result.Report, o *outcome, pass rule.Pass) []result.Finding {
	var findings []result.Finding
	path := r.request.Policy.Path()
	uses := map[string]waiverUse{} // by rule
	for i, w := range o.waivers.all {
		use, known := uses[w.Rule]
		if !known {
			use = r.waiverUseOf(w.Rule, report, o, pass)
			uses[w.Rule] = use
		}
		switch expired, decided := w.Expired(r.Set.Version, r.now); {
		case expired && use.reported[i]:
			findings = append(findings, policy.Expired(path, w))
		case expired:
			// It hides nothing, and the record of an older release may still need it.
		case use.found[i] && !decided:
			report.NotChecked = append(report.NotChecked, result.Unchecked{
				File: path, What: fmt.Sprintf("whether the waiver of %s has expired", w.Rule), Reason: versionUnknown,
			})
		case use.found[i] || !r.runs(use.rule) || o.incomplete[use.rule]:
		case r.request.Gate:
			findings = append(findings, policy.Unused(path, w))
		case w.File == "" || use.checked[i]:
			// The waiver may be there for files that this run was not given.
			f := policy.Unused(path, w)
			f.Severity = result.Note
			findings = append(findings, f)
		}
	}
	report.NotChecked = slices.Compact(report.NotChecked)
	return findings
}

// placesOf returns the files in which a rule finds anything, of whatever severity: a note of this run
// is an error of one that asks for other versions. If there are none, it tries the widest run,
// since some rules speak only of a whole release, or only to a client that was named.
func (r *Run) placesOf(waived *rule.Rule, o *outcome, pass rule.Pass) []string {
	var paths []string
	for _, f := range o.findings {
		if f.rule == waived {
			paths = append(paths, f.At.Path)
		}
	}
	if len(paths) == 0 && r.runs(waived) {
		widest := *pass.Set
		for _, name := range rules.JudgedOnlyIfNamed {
			if client, err := r.request.Policy.Matrix().Client(name); err == nil && widest.Client(name) == nil {
				widest.Clients = append(slices.Clip(widest.Clients), client)
			}
		}
		pass.Set, pass.Whole = &widest, true
		waived.Check(&pass)
		for _, f := range pass.Findings {
			paths = append(paths, f.At.Path)
		}
	}
	return slices.Compact(paths)
}

// runs reports whether this run has what a rule looks at.
func (r *Run) runs(checked *rule.Rule) bool {
	return (!checked.Compares || r.Previous != nil) && rules.FamilyOf(checked).Applies(r.Set)
}
