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
	"github.com/compatctl/compatctl/internal/format/capi"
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
	live    *cluster.Cluster // nil if none was read
}

// attempt is a plan that has been judged.
type attempt struct {
	plan   *clusterctl.Plan
	set    *artifact.Set
	report *result.Report
}

func checkClusterctl(ctx context.Context, s *session) (*result.Report, error) {
	command, err := clusterctl.ParseGenerate(s.Command[1:])
	generates := command != nil
	if !generates && err == nil {
		command, err = clusterctl.Parse(s.Command[1:])
	}
	switch {
	case errors.Is(err, clusterctl.ErrOtherCommand):
		return nil, notUnderstood(strings.Join(append([]string{capi.Clusterctl}, command.Words()...), " "))
	case err != nil:
		return nil, flagError(capi.Clusterctl, err)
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
	if generates {
		return in.checkGenerate(ctx)
	}
	if err := in.readCluster(ctx); err != nil {
		return nil, err
	}
	plan, err := clusterctl.Resolve(ctx, in.request)
	if err != nil {
		return nil, err
	}
	if len(plan.Releases) == 0 {
		s.notice("the command would install no provider; to judge what is installed, use \"compatctl scan cluster:\" or \"compatctl plan\"")
	}
	s.unchecked = append(s.unchecked, plan.Unchecked...)
	s.notChecked("cert-manager", "clusterctl installs it from a manifest of its own choosing")
	request := in.requestFor(plan)
	request.Command.Remedies = func(run *engine.Run, report *result.Report) []result.Remedy {
		return in.remedies(ctx, &attempt{plan, run.Set, report})
	}
	run, err := in.load(ctx, request)
	if err != nil {
		return nil, err
	}
	return run.Judge()
}

func (in *installer) findClient(ctx context.Context) (err error) {
	if in.request.Client.Data, err = in.matrix.Client(capi.Clusterctl); err != nil {
		return err
	}
	err = in.detect(capi.Clusterctl, func() (matrix.Version, error) {
		output, err := clusterctl.VersionOutput(ctx, in.Command[0])
		if err != nil {
			return matrix.Version{}, err
		}
		return versionIn(output)
	})
	if err != nil {
		return err
	}
	named := slices.DeleteFunc(in.requirements(), func(r matrix.Requirement) bool { return r.Client != capi.Clusterctl })
	if len(named) > 1 || named[0].Exact.IsZero() {
		return errors.New("--client: check takes one version of clusterctl, since each chooses its own providers; scan takes a range")
	}
	v := named[0].Exact
	in.request.Client.Version = v
	if strings.TrimPrefix(v.Text(), "v") != strings.TrimPrefix(v.String(), "v") {
		in.notice("clusterctl %s is not an official release, and was judged as %s; give --client clusterctl@VERSION if that is wrong", v.Text(), v)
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
	in.live = live
	in.request.Inventory = append([]cluster.Provider{}, inventory...)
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
	run, err := in.load(ctx, in.requestFor(plan))
	if err != nil {
		return nil, err
	}
	report, err := run.Judge()
	if err != nil {
		return nil, err
	}
	return &attempt{plan, run.Set, report}, nil
}

func (in *installer) requestFor(plan *clusterctl.Plan) engine.Request {
	request := engine.Request{Whole: true, Values: plan.Lookup, Clients: in.requirements(), Settings: []any{plan.Install}}
	for i, r := range request.Clients {
		if r.Client == capi.Clusterctl {
			request.Clients[i] = engine.Exactly(r.Client, plan.Install.Clusterctl)
		}
	}
	for _, release := range plan.Releases {
		request.Sources = append(request.Sources, release.Source())
	}
	request.Command = &engine.Command{
		Tolerates: in.tolerated(plan),
		Inspect: func(ctx context.Context, set *artifact.Set) (engine.Inspection, error) {
			return in.inspectPlan(ctx, plan, set)
		},
	}
	return request
}

// tolerated returns the rules whose faults do not stop this command, each with the reason.
func (in *installer) tolerated(plan *clusterctl.Plan) map[string]string {
	tolerated := map[string]string{}
	switch {
	case plan.Install.Upgrade:
		tolerated["crd-name"] = "clusterctl checks this in init, and not in an upgrade."
	case in.request.Command.Flag("validate") == "false":
		for _, id := range validationRules {
			tolerated[id] = "With --validate=false clusterctl only logs this, and goes on."
		}
	}
	return tolerated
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
