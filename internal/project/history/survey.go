package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/source/github"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Survey holds the rows that were worked out from the files of some releases, to be recorded or verified.
type Survey struct {
	record.Record

	// Skipped says which entries of a history hold nothing to check, as a release with only binaries does.
	Skipped []string
	// Complete is set if a whole history was read, so that a release which is not here is gone.
	Complete bool
}

// Take judges each entry, and calls starting with its index first. version, unless it is zero, overrides the entries' own.
func Take(ctx context.Context, opener *releases.Opener, entries []Entry, version matrix.Version, policy *matrix.Policy, starting func(int)) (*Survey, error) {
	s := &Survey{Skipped: []string{}}
	sources := map[string]string{} // by release
	for i, entry := range entries {
		starting(i)
		s.Complete = s.Complete || entry.Listed
		release, err := entry.Open(ctx)
		if err == nil {
			err = s.noteChart(ctx, engine.Request{Sources: []*releases.Release{release}, Policy: policy, Opener: opener})
		}
		var row *record.Release
		if err == nil {
			row, err = judge(ctx, opener, release, version, policy)
		}
		if entry.Listed && holdsNothing(entry, err) {
			s.Skipped = append(s.Skipped, err.Error())
			continue
		}
		if err != nil {
			return nil, err
		}
		if other := s.Find(row.Version); other != nil && !slices.Equal(other.Files, row.Files) {
			return nil, fmt.Errorf("%s and %s are both %s, and their files differ; a record is of one product", sources[row.Version.Key()], entry.Source, row.Version.Text())
		}
		s.Put(*row)
		sources[row.Version.Key()] = entry.Source
	}
	return s, nil
}

// holdsNothing reports whether an error means that a listed release has no files of the project.
func holdsNothing(entry Entry, err error) bool {
	lacksFolder := sourcename.Scheme(entry.Source) == sourcename.Git && errors.Is(err, fs.ErrNotExist)
	return lacksFolder || errors.Is(err, engine.ErrNothingToCheck) || errors.Is(err, github.ErrOnlyTag)
}

// noteChart keeps the name of the chart that a release is, and refuses a second one. In one history a chart may be renamed.
func (s *Survey) noteChart(ctx context.Context, request engine.Request) error {
	subject, err := Identify(ctx, request)
	if err == nil && !s.Complete && s.Chart != "" && subject.Name != "" && subject.Name != s.Chart {
		return fmt.Errorf("%s is the chart %s, and a record is of one product; record it apart from %s", request.Sources[0].Source, subject.Name, s.Chart)
	}
	s.Chart = cmp.Or(subject.Name, s.Chart)
	return err
}

// Outcome is what recording did to one release.
type Outcome struct {
	Release     record.Release
	Added       bool
	Differences []record.Difference
}

// AddTo puts the survey's rows into a record.
func (s *Survey) AddTo(r *record.Record, policy *matrix.Policy) []Outcome {
	r.Chart = cmp.Or(s.Chart, r.Chart)
	var outcomes []Outcome
	for _, row := range s.Releases {
		row.Clients = slices.Clone(row.Clients)
		old := r.Find(row.Version)
		row.Inherit(old, policy)
		outcome := Outcome{Release: row, Added: old == nil || len(old.Files) == 0}
		if !outcome.Added {
			outcome.Differences = old.Differences(&row)
			row.Withdrawn = old.Withdrawn // Record.Withdraw changes that, and says so
		}
		r.Put(row)
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// Verification is how a record compares with a survey. Its JSON form is what matrix verify prints.
type Verification struct {
	Schema      int                 `json:"schema"`
	Verified    []string            `json:"verified"` // the releases whose files were compared
	NotVerified []string            `json:"notVerified"`
	Skipped     []string            `json:"skipped"`
	Differences []record.Difference `json:"differences"`
}

// Verify compares a record with the survey and the policy's withdrawals. It changes the record.
func (s *Survey) Verify(r *record.Record, policy *matrix.Policy) Verification {
	v := Verification{Schema: 1, Verified: []string{}, NotVerified: []string{}, Skipped: s.Skipped, Differences: []record.Difference{}}
	for _, row := range r.Releases {
		switch name := row.Version.Text(); {
		case s.Find(row.Version) != nil || len(row.Files) == 0:
		case s.Complete && row.Withdrawn == "" && policy.Withdrawn(row.Version) == "":
			v.Differences = append(v.Differences, record.Difference{Release: name, What: "the release", Recorded: "published"})
		default:
			v.NotVerified = append(v.NotVerified, name)
		}
	}
	for _, outcome := range s.AddTo(r, policy) {
		name := outcome.Release.Version.Text()
		v.Verified = append(v.Verified, name)
		if outcome.Added {
			outcome.Differences = []record.Difference{{Release: name, What: "the release", Found: "published"}}
		}
		v.Differences = append(v.Differences, outcome.Differences...)
	}
	v.Differences = slices.Concat(v.Differences, r.Withdraw(policy), r.Promise(policy))
	return v
}
