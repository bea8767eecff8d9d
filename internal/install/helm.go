package install

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/install/process"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

func checkHelm(ctx context.Context, s *session) (*result.Report, error) {
	command, err := parseHelm(s.Command[1:])
	if err != nil {
		return nil, err
	}
	if err := s.detect(helm.Client, func() (matrix.Version, error) { return helmVersion(ctx, s.Command[0]) }); err != nil {
		return nil, err
	}
	source, err := command.openChart(ctx, s)
	if err != nil {
		return nil, err
	}
	values, err := command.userValues(ctx, s)
	if err != nil {
		return nil, err
	}
	live, err := command.findCluster(ctx, s)
	if err != nil {
		return nil, err
	}
	site := newHelmSite(ctx, s, command, live, values)
	charts, err := site.chartsAfter(ctx, source)
	if err != nil {
		return nil, err
	}
	apply := applyFlags(command.flags)
	run, err := s.load(ctx, engine.Request{Sources: []*releases.Release{source}, Settings: []any{site.user, &apply, charts}, Command: &engine.Command{Inspect: site.inspectChart}})
	if err != nil {
		return nil, err
	}
	if len(helm.Charts(run.Set)) != 1 {
		return nil, fmt.Errorf("%s: not one chart", source.Source)
	}
	return run.Judge()
}

// findCluster connects to the cluster if Helm would. It returns nil if there is none to read.
func (c *helmCommand) findCluster(ctx context.Context, s *session) (*cluster.Cluster, error) {
	dryRun := c.value("dry-run")
	if c.action == "template" && !c.isOn("validate") && dryRun != "server" {
		return nil, c.readKubeVersion(s)
	}
	live, err := s.connect(ctx, c.cluster())
	if err != nil && (dryRun == "true" || dryRun == "client") {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		s.notChecked("the cluster", cause)
		return nil, nil
	}
	return live, err
}

// readKubeVersion finds the version that helm template will check kubeVersion against.
func (c *helmCommand) readKubeVersion(s *session) error {
	written := c.value("kube-version")
	switch {
	case s.isAsked(kube.Client):
		return nil
	case written == "":
		s.notChecked("the Kubernetes version", "helm template reads no cluster, and --kube-version names none")
		return nil
	}
	v, err := matrix.ParseVersion(written)
	if err != nil {
		return fmt.Errorf("--kube-version: %w", err)
	}
	if helmHas(s, "kube-version-flag.drops-suffix") {
		v, err = matrix.ParseVersion(fmt.Sprintf("v%d.%d.%d", v.Major(), v.Minor(), v.Patch()))
	}
	s.detected = append(s.detected, detection{kube.Client, v, "the version in --kube-version"})
	return err
}

// helmHas reports whether the Helm of this check has a capability.
func helmHas(s *session, capability string) bool {
	client, err := s.matrix.Client(helm.Client)
	return err == nil && !slices.ContainsFunc(s.requirements(), func(r matrix.Requirement) bool {
		return r.Client == helm.Client && !r.Versions.Minus(client.With(capability)).IsEmpty()
	})
}

var (
	helmVersionField = regexp.MustCompile(`\b(?:Version|SemVer):"([^"]*)"`)
	goVersion        = regexp.MustCompile(`\bgo\d+\.\d+(\.\d+)?`)
)

// helmVersion returns the version of a Helm, with the Go that it was built with.
func helmVersion(ctx context.Context, path string) (matrix.Version, error) {
	output, err := process.Output(ctx, nil, path, "version")
	if err != nil {
		return matrix.Version{}, err
	}
	text := output
	if field := helmVersionField.FindStringSubmatch(output); field != nil {
		text = field[1]
	}
	v, err := versionIn(text)
	if built := goVersion.FindString(output); err == nil && built != "" {
		withGo, _ := matrix.ParseVersion(v.Text() + "/" + built) // if it cannot be read, the official build's Go counts
		v = cmp.Or(withGo, v)
	}
	return v, err
}
