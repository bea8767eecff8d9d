package plan

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/compatctl/compatctl/internal/installed"
)

// isLocked reports whether Helm refuses to upgrade a release because an operation on it has not ended.
// Flux lifts that lock by itself.
func (r *release) isLocked() bool { return r.Last().IsPending() && r.Flux == nil && !r.settled }

// surveyPending judges the manifest of an upgrade that has not ended. A rollback must be able to map its APIs.
func (r *release) surveyPending(ctx context.Context, judge *installed.Judge) error {
	if !r.isLocked() || r.Last() == r.HelmRevision {
		return nil
	}
	content, err := (&installed.Release{HelmRevision: r.Last()}).Open()
	if err != nil {
		return err
	}
	report, err := judge.Stored(ctx, content)
	if err != nil {
		return err
	}
	r.foundPending = findingsOf(report).errors().where(isUnmappable)
	return nil
}

func (r *release) state() string {
	if r.Last().Status == "failed" {
		return fmt.Sprintf("revision %d has failed", r.Last().Revision)
	}

	return fmt.Sprintf("revision %d is %s", r.Last().Revision, r.Last().Status)
}

// unlock adds the step that ends a pending operation, if the release has one.
func (p *planner) unlock(r *release, reasons ...string) {
	if !r.isLocked() {
		return
	}
	p.plan.add(Step{
		Kind: Change, Title: "End the pending operation on the Helm release " + r.String(),
		Reasons:  append([]string{r.state() + ", so Helm refuses any upgrade"}, reasons...),
		Commands: []string{p.helmCommand(r, "helm", "rollback", r.Name, strconv.Itoa(r.Revision))},
		Advice:   []string{"If that operation is still running, let it end and plan again."},
	})
	r.settled = true
	r.foundPending = nil
}

// whyHelmRefuses returns a sentence if Helm has no revision from which it would upgrade a release, and else "".
func (p *planner) whyHelmRefuses(r *release) string {
	if slices.Contains([]string{"deployed", "failed", "superseded"}, r.Status) || r.IsPending() || r.Flux != nil {
		return ""
	}
	return fmt.Sprintf("Helm refuses to upgrade it, since %s and none is deployed. Remove it with %q, or keep it with %q and plan again.",
		r.state(), p.helmCommand(r, "helm", "uninstall", r.Name), p.helmCommand(r, "helm", "rollback", r.Name, strconv.Itoa(r.Revision)))
}

// stateWarnings returns what to know before the first upgrade of a release whose last operation did not succeed.
func (r *release) stateWarnings() []string {
	if r.settled || r.Last().Status == "deployed" || r.Last().Status == "superseded" {
		return nil
	}
	return []string{fmt.Sprintf("%s, for a cause that may still hold; this upgrade was checked with the values of revision %d", r.state(), r.Revision)}
}

// noteLockedReleases tells of the pending operations that no step has had to end.
func (p *planner) noteLockedReleases() {
	for _, r := range p.releases {
		if r.isLocked() {
			p.plan.notice(fmt.Sprintf("Helm refuses to upgrade the release %s while %s", r, r.state()))
		}
	}
}
