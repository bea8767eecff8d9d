package action

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/install"
	"github.com/compatctl/compatctl/internal/project/gate"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

var inputNames = history.OptionNames{Release: "the input release", Previous: "the input previous"}

// Gate returns the gate that the inputs and the event ask for. It still lacks its policies.
func (j *Job) Gate(ctx context.Context) (gate.Gate, error) {
	opener := (&releases.Opener{StayInside: true, GitFetch: true}).Session()
	request, err := j.request(ctx, opener)
	g := gate.Gate{
		Path: j.Path, Exclude: j.Exclude,
		Opener: opener,
		Request: func(policy *matrix.Policy) (engine.Request, error) {
			own := request
			own.Policy = policy
			return own, nil
		},
		Version:     sync.OnceValues(func() (matrix.Version, error) { return j.version(ctx) }),
		Finder:      history.Finder{Source: j.Previous, Guesses: []string{sourcename.GitHub + j.Repository}, AssumesPatch: true, Options: inputNames},
		UnitGuesses: []string{sourcename.Git},
		Changed:     j.Changed != nil && *j.Changed,
	}
	if base := j.baseCommit(); base != "" {
		g.Since = sourcename.Git + base
		g.Finder.Guesses = append(g.Finder.Guesses, g.Since)
		g.UnitGuesses = []string{g.Since}
		g.ChangedUnits = j.Changed == nil
	}
	return g, err
}

func (j *Job) request(ctx context.Context, opener *releases.Opener) (engine.Request, error) {
	values, err := j.chartValues(ctx, opener)
	if err != nil {
		return engine.Request{}, err
	}
	request := engine.Request{ClientsFrom: "the input clients", Settings: []any{values}, Follow: install.OperatorProviders}
	for _, text := range j.Clients {
		requirement, err := matrix.ParseRequirement(text)
		if err != nil {
			return request, fmt.Errorf("the input clients: %w", err)
		}
		request.Clients = append(request.Clients, requirement)
	}
	for _, name := range j.CRDs {
		source, err := opener.Open(ctx, name)
		if err != nil {
			return request, fmt.Errorf("the input crds: %w", err)
		}
		request.CRDs = append(request.CRDs, source)
	}
	if j.Release != "" {
		if request.Version, err = matrix.ParseVersion(j.Release); err != nil {
			return request, fmt.Errorf("the input release: %w", err)
		}
	}
	return request, nil
}

// baseCommit returns the commit that the checked-out change is merged into, or "". The event's base can be older
// than the one that GitHub has made the merge commit with, and others' changes would then count as this one's.
func (j *Job) baseCommit() string {
	if j.base == "" || sourcename.Root(".") == "" {
		return ""
	}
	head, parents, err := j.clone.Parents("HEAD")
	if err == nil && !j.isQueued && head == j.getenv("GITHUB_SHA") && len(parents) == 2 && strings.HasSuffix(j.getenv("GITHUB_REF"), "/merge") {
		return parents[0]
	}
	return j.base
}
