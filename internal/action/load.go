package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/history"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Load opens the release that the job names, and the one before it. policy may be nil.
func (j *Job) Load(ctx context.Context, policy *matrix.Policy) (*engine.Run, error) {
	path := cmp.Or(j.Path, policy.Artifacts())
	if path == "" {
		return nil, errors.New("give the input path, or `artifacts` in compatctl.yaml")
	}
	opener := &releases.Opener{}
	release, err := opener.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	request := engine.Request{Sources: []*releases.Release{release}, Policy: policy, ClientsFrom: "the input clients"}
	for _, text := range j.Clients {
		requirement, err := matrix.ParseRequirement(text)
		if err != nil {
			return nil, fmt.Errorf("the input clients: %w", err)
		}
		request.Clients = append(request.Clients, requirement)
	}
	if request.Version, err = j.version(ctx, request); err != nil {
		return nil, err
	}
	request.Gate = true
	if j.Previous == NoPrevious {
		return engine.Load(ctx, request)
	}
	return j.loadWithPrevious(ctx, opener, request)
}

// version returns the version under judgement, or the zero Version. A repository's tag says nothing about a chart in it.
func (j *Job) version(ctx context.Context, request engine.Request) (matrix.Version, error) {
	text := j.Release
	if text == "" {
		alone, err := engine.Load(ctx, request)
		if err != nil {
			return matrix.Version{}, err
		}
		if len(alone.Set.Charts) == 0 {
			text, err = j.eventVersion(ctx)
		}
		if err == nil && text == "" && alone.Set.Version.IsZero() && len(alone.Set.Providers) > 0 {
			err = errors.New("neither a tag nor an added notes file names the release's version; give the input release")
		}
		if err != nil || text == "" {
			return alone.Set.Version, err
		}
	}
	version, err := matrix.ParseVersion(text)
	if err != nil {
		return version, fmt.Errorf("the input release: %w", err)
	}
	return version, nil
}

func (j *Job) loadWithPrevious(ctx context.Context, opener *releases.Opener, request engine.Request) (run *engine.Run, err error) {
	source := cmp.Or(j.Previous, request.Policy.Repository(), "github:"+j.Repository)
	switch {
	case j.Previous == "" && request.Version.IsZero():
		request.NoPrevious = "the release's version is unknown; give the input release"
		return engine.Load(ctx, request)
	case j.Previous == "" && request.Policy.Repository() != "":
		request.Previous, err = history.Previous(ctx, opener, request.Policy, request.Version)
	default:
		request.Previous, err = opener.OpenPrevious(ctx, source, request.Version)
	}
	if err != nil {
		err = fmt.Errorf("the previous release: %w", err)
	} else {
		run, err = engine.Load(ctx, request)
	}
	// There may be no earlier release yet, and those of the workflow's repository may be of something else.
	guessed := j.Previous == "" && request.Policy.Repository() == ""
	if j.Previous == "" && errors.Is(err, releases.ErrNoPrevious) || guessed && errors.Is(err, engine.ErrNothingToCheck) {
		request.Previous, request.NoPrevious = nil, fmt.Sprintf("%s has no release with files to compare below %s", source, request.Version.Text())
		return engine.Load(ctx, request)
	}
	return run, err
}
