package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/matrix"
)

// The rules whose faults clusterctl finds in its validation, which init --validate=false skips.
var validationRules = []string{
	"contract-unsupported", "contract-mismatch", "crd-name", "provider-conflict",
	"metadata-missing", "metadata-invalid", "metadata-type-missing", "metadata-series-missing",
}

// installer judges clusterctl commands: the one that was given, and those that might take its place.
type installer struct {
	*session

	request clusterctl.Request
	live    *liveCRDs
}

// attempt is a plan that has been judged.
type attempt struct {
	plan   *clusterctl.Plan
	set    *artifact.Set
	report *result.Report
}

func checkClusterctl(ctx context.Context, s *session) (*result.Report, error) {
	command, err := clusterctl.Parse(s.Command[1:])
	switch {
	case errors.Is(err, clusterctl.ErrOtherCommand):
		return nil, notUnderstood(strings.Join(append([]string{artifact.Clusterctl}, command.Words()...), " "))
	case err != nil:
		return nil, flagError(artifact.Clusterctl, err)
	}
	in := &installer{session: s, request: clusterctl.Request{
		Command: command, Store: clusterctl.NewStore(fetch.New(fetch.Options{Offline: s.Opener.Offline, Progress: s.Opener.Progress})),
	}}
	if err := requireRereadable(command.Flag("config")); err != nil {
		return nil, err
	}
	if err := in.findClient(ctx); err != nil {
		return nil, err
	}
	if err := in.readCluster(ctx); err != nil {
		return nil, err
	}
	given, err := in.try(ctx, in.request)
	if err != nil {
		return nil, err
	}
	if len(given.plan.Releases) == 0 {
		s.notice("the command would install no provider")
	}
	s.unchecked = append(s.unchecked, given.plan.Unchecked...)
	s.notChecked("cert-manager", "clusterctl installs it from a manifest of its own choosing")
	if given.report.Verdict == result.Incompatible {
		given.report.Remedies = in.remedies(ctx, given)
	}
	return given.report, nil
}

func (in *installer) findClient(ctx context.Context) (err error) {
	if in.request.Client.Data, err = in.matrix.Client(artifact.Clusterctl); err != nil {
		return err
	}
	err = in.detect(artifact.Clusterctl, func() (matrix.Version, error) {
		output, err := clusterctl.VersionOutput(ctx, in.Command[0])
		if err != nil {
			return matrix.Version{}, err
		}
		return versionIn(output)
	})
	if err != nil {
		return err
	}
	named := slices.DeleteFunc(in.requirements(), func(r matrix.Requirement) bool { return r.Client != artifact.Clusterctl })
	if len(named) > 1 || named[0].Exact.IsZero() {
		return errors.New("--client: check takes one version of clusterctl, since each chooses its own providers; scan takes a range")
	}
	v := named[0].Exact
	if in.request.Client.Version = v; strings.TrimPrefix(v.Text(), "v") != strings.TrimPrefix(v.String(), "v") {
		in.notice("clusterctl %s is no plain release, and was judged as %s; give --client clusterctl@VERSION if that is wrong", v.Text(), v)
	}
	return nil
}

func (in *installer) readCluster(ctx context.Context) error {
	options := cluster.Options{Kubeconfig: in.request.Command.Flag("kubeconfig")}
	options.Overrides.CurrentContext = in.request.Command.Flag("kubeconfig-context")
	live, err := in.connect(ctx, options)
	if live == nil {
		return err
	}
	inventory, err := live.Providers(ctx)
	if err != nil {
		return clusterError(err)
	}
	in.live, in.request.Inventory = newLiveCRDs(live), append([]cluster.Provider{}, inventory...)
	return nil
}

func (in *installer) try(ctx context.Context, request clusterctl.Request) (*attempt, error) {
	plan, err := clusterctl.Resolve(ctx, request)
	if err != nil {
		return nil, err
	}
	return in.judge(ctx, plan)
}

func (in *installer) judge(ctx context.Context, plan *clusterctl.Plan) (*attempt, error) {
	request := engine.Request{Whole: true, Values: plan.Lookup, Clients: in.requirements()}
	for i, r := range request.Clients {
		if r.Client == artifact.Clusterctl {
			request.Clients[i] = exactly(r.Client, plan.Install.Clusterctl)
		}
	}
	for _, release := range plan.Releases {
		request.Sources = append(request.Sources, release.Source())
	}
	run, err := in.load(ctx, request)
	if err != nil {
		return nil, err
	}
	var providers []result.Provider
	for _, release := range plan.Releases {
		if err := release.Identify(run.Set); err != nil {
			return nil, err
		}
		providers = append(providers, release.Summary())
	}
	if plan.Install.CRDs, err = in.live.read(ctx, run.Set, artifact.ClusterCRD); err != nil {
		return nil, clusterError(err)
	}
	// The providers have a version each, and the set has none.
	run.Set.Install, run.Set.Version = plan.Install, matrix.Version{}
	report := run.Judge()
	report.Providers = providers
	switch {
	case plan.Install.Upgrade:
		soften(report, "clusterctl checks this in init, and not in an upgrade.", "crd-name")
	case in.request.Command.Flag("validate") == "false":
		soften(report, "With --validate=false clusterctl only logs this, and goes on.", validationRules...)
	}
	return &attempt{plan, run.Set, report}, nil
}

// soften turns the errors of some rules into warnings, where this command does not stop for them.
func soften(report *result.Report, why string, ruleIDs ...string) {
	for i, f := range report.Findings {
		if f.Severity == result.Error && slices.Contains(ruleIDs, f.Rule) {
			report.Findings[i].Severity, report.Findings[i].Detail = result.Warning, why
		}
	}
	if report.Count(result.Error) == 0 {
		report.Verdict = result.Compatible
	}
}

func (a *attempt) errors() []result.Finding {
	return slices.DeleteFunc(slices.Clone(a.report.Findings), func(f result.Finding) bool { return f.Severity != result.Error })
}

func (a *attempt) versions() string {
	var versions []string
	for _, release := range a.plan.Releases {
		versions = append(versions, fmt.Sprintf("%s %s", release.Label, release.Tag))
	}
	return strings.Join(versions, ", ")
}
