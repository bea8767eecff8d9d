package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Load opens the release that the job names, and the one before it. policy may be nil.
func (j *Job) Load(ctx context.Context, policy *matrix.Policy) (*engine.Run, error) {
	path := cmp.Or(j.Path, policy.Artifacts())
	if path == "" {
		return nil, errors.New("give the input path, or `artifacts` in compatctl.yaml")
	}
	opener := &releases.Opener{StayInside: true}
	release, err := opener.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	request := engine.Request{Sources: []*releases.Release{release}, Policy: policy, Opener: opener, ClientsFrom: "the input clients"}
	for _, link := range release.Outside {
		request.Unchecked = append(request.Unchecked, result.Unchecked{File: link, What: "a symbolic link", Reason: "it leads out of the repository, and the Action does not follow it"})
	}
	values, err := j.chartValues(ctx, opener)
	if err != nil {
		return nil, err
	}
	request.Settings = append(request.Settings, values)
	for _, text := range j.Clients {
		requirement, err := matrix.ParseRequirement(text)
		if err != nil {
			return nil, fmt.Errorf("the input clients: %w", err)
		}
		request.Clients = append(request.Clients, requirement)
	}
	// What the files are decides where their version and the previous release are to be found.
	subject, err := history.Identify(ctx, request)
	if err != nil {
		return nil, err
	}
	if subject.Version, err = j.version(ctx, subject); err != nil {
		return nil, err
	}
	request.Version = subject.Version
	request.Gate = true
	if j.Previous != NoPrevious {
		finder := history.Finder{Opener: opener, Policy: policy, Source: j.Previous, Guess: sourcename.GitHub + j.Repository, Options: inputs}
		previous, err := finder.Find(ctx, subject)
		if err != nil {
			return nil, err
		}
		previous.AddTo(&request)
	}
	return engine.Load(ctx, request)
}

var inputs = history.OptionNames{Release: "the input release", Previous: "the input previous"}
