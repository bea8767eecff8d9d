package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/project/history"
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
	// What the files are decides where their version and their predecessor are to be found.
	alone, err := engine.Load(ctx, request)
	if err != nil {
		return nil, err
	}
	if request.Version, err = j.version(ctx, alone.Set); err != nil {
		return nil, err
	}
	request.Gate = true
	switch {
	case j.Previous == NoPrevious:
	case j.Previous != "":
		if request.Previous, err = history.Previous(ctx, opener, j.Previous, request.Version, matrix.Version{}, policy); err != nil {
			return nil, previousError(err)
		}
	case request.Version.IsZero():
		request.NoPrevious = "the release's version is unknown; give the input release"
	default:
		run, err := j.loadWithFoundPrevious(ctx, search{opener, request, alone.Set})
		if !errors.Is(err, history.ErrNoPrevious) {
			return run, err
		}
		request.NoPrevious = fmt.Sprintf("%s has no release with files to compare below %s; name one with the input previous",
			cmp.Or(policy.Repository(), j.Repository), request.Version.Text())
	}
	return engine.Load(ctx, request)
}

// loadWithFoundPrevious takes the previous release from the policy's repository, as gate does, or else from the workflow's.
func (j *Job) loadWithFoundPrevious(ctx context.Context, s search) (run *engine.Run, err error) {
	if request := s.request; request.Policy.Repository() != "" {
		if request.Previous, err = history.Previous(ctx, s.opener, request.Policy.Repository(), request.Version, matrix.Version{}, request.Policy); err != nil {
			return nil, previousError(err)
		}
		return engine.Load(ctx, request)
	}
	repo, err := j.repo()
	if err != nil {
		return nil, previousError(err)
	}
	all, err := j.hub.Releases(ctx, repo)
	if err != nil {
		return nil, previousError(err)
	}
	return s.load(ctx, all)
}

func previousError(err error) error { return fmt.Errorf("the previous release: %w", err) }
