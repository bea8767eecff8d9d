package engine

import (
	"context"
	"slices"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
)

// Follower judges the installs that the objects of a set ask an operator for. It returns nil if there are none.
// Of the report, all but the verdict, the clients and the files are added to the set's own.
type Follower func(context.Context, Request, *artifact.Set) (*result.Report, error)

func (r *Run) follow(ctx context.Context) (err error) {
	if r.request.Follow != nil {
		r.followed, err = r.request.Follow(ctx, r.request, r.Set)
	}
	return err
}

func (r *Run) addFollowed(report *result.Report) {
	if other := r.followed; other != nil {
		report.Findings = slices.Concat(report.Findings, other.Findings)
		report.Providers = slices.Concat(report.Providers, other.Providers)
		report.NotChecked = append(report.NotChecked, other.NotChecked...)
		report.Notices = append(report.Notices, other.Notices...)
	}
}
