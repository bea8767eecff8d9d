package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// session is one check. It collects what the report must say beside the findings.
type session struct {
	Request

	matrix    *matrix.Matrix
	detected  []detection
	notices   []string
	unchecked []result.Unchecked
	stdin     []byte
}

// detection is a version that was found out, not given with --client.
type detection struct {
	client  string
	version matrix.Version
	source  string // such as "the cluster"
}

func (s *session) notice(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.notices, text) {
		s.notices = append(s.notices, text)
	}
}

func (s *session) notChecked(what, why string) {
	s.unchecked = append(s.unchecked, result.Unchecked{What: what, Reason: why})
}

func (s *session) isAsked(client string) bool {
	return slices.ContainsFunc(s.Clients, func(r matrix.Requirement) bool { return r.Client == client })
}

// detect finds the version of the command's program with ask, unless --client names that client.
func (s *session) detect(client string, ask func() (matrix.Version, error)) error {
	if s.isAsked(client) {
		return nil
	}
	v, err := ask()
	if err != nil {
		return fmt.Errorf("cannot tell the version of %s: %w\nSay which it is with --client %s@VERSION", client, err, client)
	}
	s.detected = append(s.detected, detection{client, v, "the installed " + client})
	return nil
}

// connect reads the cluster's version. It returns nil, and the report says why, if there is no cluster to read.
func (s *session) connect(ctx context.Context, options cluster.Options) (*cluster.Cluster, error) {
	switch {
	case s.NoCluster:
		s.notChecked("the cluster", "--no-cluster was given")
		return nil, nil
	case s.Opener.Offline:
		s.notChecked("the cluster", "reading it needs the network, and --offline is set")
		return nil, nil
	}
	if err := requireRereadable(options.Kubeconfig); err != nil {
		return nil, err
	}
	live, err := cluster.Connect(ctx, options)
	switch {
	case errors.Is(err, cluster.ErrNoKubeconfig):
		s.notChecked("the cluster", err.Error())
		return nil, nil
	case err != nil:
		return nil, clusterError(err)
	case !s.isAsked(kube.Client):
		s.detected = append(s.detected, detection{kube.Client, live.Version, "the cluster"})
	}
	return live, nil
}

func clusterError(err error) error {
	return fmt.Errorf("%w\nTo check without the cluster, give --no-cluster, and its version with --client kubernetes@VERSION", err)
}

// requirements returns the versions that must work: those of --client, and those that were detected.
func (s *session) requirements() []matrix.Requirement {
	all := slices.Clone(s.Clients)
	for _, d := range s.detected {
		all = append(all, engine.Exactly(d.client, d.version))
	}
	return all
}

// load loads a request's sources, to be judged for the session's requirements unless it has its own.
// The report will have the session's notices so far.
func (s *session) load(ctx context.Context, request engine.Request) (*engine.Run, error) {
	request.Policy, request.CRDs, request.Opener = s.Policy, s.CRDs, s.Opener
	request.Follow = OperatorProviders
	request.Notices = slices.Concat(s.notices, request.Notices)
	request.Unchecked = slices.Concat(s.unchecked, request.Unchecked)
	if request.Clients == nil {
		request.Clients = s.requirements()
	}
	request.Origins = map[string]engine.Origin{}
	for _, d := range s.detected {
		request.Origins[d.client] = engine.Origin{Source: d.source, Reason: fmt.Sprintf("%s is %s.", phrase.Opening(d.source), d.version.Text())}
	}
	return engine.Load(ctx, request)
}

// open opens a source that the command will read too. What "-" gives is kept for it.
func (s *session) open(ctx context.Context, source string) (*releases.Release, error) {
	if source != "-" && source != "/dev/stdin" {
		if err := requireRereadable(source); err != nil {
			return nil, err
		}
		return s.Opener.Open(ctx, source)
	}
	if s.stdin != nil {
		return nil, errors.New("standard input is named twice")
	}
	release, err := s.Opener.Open(ctx, "-")
	if err != nil {
		return nil, err
	}
	data, err := release.Files[0].Read()
	s.stdin = append([]byte{}, data...)
	return release, err
}

// requireRereadable refuses a pipe, such as <(…): the check would leave nothing in it for the command.
func requireRereadable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		return fmt.Errorf("%s is a pipe, which cannot be read for the check and again by the command; use a file", path)
	}
	return nil
}
