package engine

import (
	"fmt"
	"path/filepath"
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
	for _, w := range p.Waivers() {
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

// waivers are those in force for one release.
type waivers struct {
	byRule map[string][]matrix.Waiver
	found  map[[2]string]*matrix.Waiver // by rule and path
}

func (r *Run) waiversFor(release matrix.Version) *waivers {
	ws := &waivers{map[string][]matrix.Waiver{}, map[[2]string]*matrix.Waiver{}}
	for _, w := range r.request.Policy.Waivers() {
		if expired, _ := w.Expired(release, r.now); !expired {
			ws.byRule[w.Rule] = append(ws.byRule[w.Rule], w)
		}
	}
	return ws
}

// covering returns the first waiver for the findings of a rule in a file, or nil.
func (ws *waivers) covering(ruleID, path string) *matrix.Waiver {
	candidates, key := ws.byRule[ruleID], [2]string{ruleID, path}
	w, known := ws.found[key]
	if known || len(candidates) == 0 {
		return w
	}
	if i := slices.IndexFunc(candidates, func(w matrix.Waiver) bool { return covers(w, path) }); i >= 0 {
		w = &candidates[i]
	}
	ws.found[key] = w
	return w
}

// covers also tries the whole path, so that "out/*.yaml" holds for a run inside out.
func covers(w matrix.Waiver, path string) bool {
	if w.Covers(path) {
		return true
	}
	absolute, err := filepath.Abs(path)
	return err == nil && w.Covers(absolute)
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

func (r *Run) judgeWaivers(report *result.Report, o *outcome, pass rule.Pass) []result.Finding {
	var findings []result.Finding
	places := map[string][]string{} // by rule
	for _, w := range r.request.Policy.Waivers() {
		waived := rules.ByID(w.Rule)
		if _, known := places[w.Rule]; !known {
			places[w.Rule] = r.placesOf(waived, o, pass)
		}
		used := slices.ContainsFunc(places[w.Rule], func(path string) bool { return covers(w, path) })
		switch expired, known := w.Expired(r.Set.Version, r.now); {
		case expired && (used || r.request.Gate):
			findings = append(findings, policy.Expired(r.request.Policy.Path(), w))
		case used && !known:
			report.NotChecked = append(report.NotChecked, result.Unchecked{
				File: r.request.Policy.Path(), What: fmt.Sprintf("whether the waiver of %s has expired", w.Rule), Reason: versionUnknown,
			})
		case used || !r.runs(waived) || o.incomplete[waived]:
		case r.request.Gate:
			findings = append(findings, policy.Unused(r.request.Policy.Path(), w))
		case w.File == "" || slices.ContainsFunc(report.Files.Checked, func(path string) bool { return covers(w, path) }):
			// The waiver may be there for files that this run was not given.
			f := policy.Unused(r.request.Policy.Path(), w)
			f.Severity = result.Note
			findings = append(findings, f)
		}
	}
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
