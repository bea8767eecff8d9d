package install

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rules"
	"github.com/compatctl/compatctl/internal/rules/policy"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// OperatorProviders is an engine.Follower. It judges the provider objects of the Cluster API Operator as
// check does the same providers as flags of clusterctl init, whose library the operator uses.
func OperatorProviders(ctx context.Context, request engine.Request, set *artifact.Set) (*result.Report, error) {
	var all *result.Report
	for _, install := range capi.OperatorInstalls(set) {
		report, err := judgeOperatorInstall(ctx, request, install)
		if err != nil {
			return nil, err
		}
		if all == nil {
			all = report
			continue
		}
		all.Findings = appendNew(all.Findings, report.Findings)
		all.NotChecked = appendNew(all.NotChecked, report.NotChecked)
		all.Providers = appendNew(all.Providers, report.Providers)
	}
	return all, nil
}

func appendNew[T any](list, more []T) []T {
	for _, item := range more {
		if !slices.ContainsFunc(list, func(other T) bool { return reflect.DeepEqual(item, other) }) {
			list = append(list, item)
		}
	}
	return list
}

func judgeOperatorInstall(ctx context.Context, outer engine.Request, install capi.OperatorInstall) (*result.Report, error) {
	data, err := outer.Policy.Matrix().Client(capi.Clusterctl)
	if err != nil {
		return nil, err
	}
	version, isNamed := operatorLibrary(data, outer.Clients, install)
	opener := cmp.Or(outer.Opener, &releases.Opener{})
	store := clusterctl.NewStore(fetch.New(fetch.Options{Offline: opener.Offline, Progress: opener.Progress}))
	plan, unread := clusterctl.ResolveDeclared(ctx, clusterctl.Client{Data: data, Version: version}, store, install.Providers)
	if ctx.Err() != nil || len(plan.Releases) == 0 {
		return &result.Report{NotChecked: unread}, ctx.Err()
	}
	request := engine.Request{
		Whole: true, Values: install.Lookup(outer.Values), Settings: []any{plan.Install}, Opener: opener, Policy: outer.Policy,
		Clients: slices.DeleteFunc(slices.Clone(outer.Clients), func(r matrix.Requirement) bool { return r.Client != kube.Client }),
		Origins: maps.Clone(outer.Origins), Unchecked: append(unread, plan.Unchecked...),
	}
	request.Clients = append(request.Clients, engine.Exactly(capi.Clusterctl, version))
	if !isNamed {
		request.Origins = map[string]engine.Origin{capi.Clusterctl: {
			Source: "the Cluster API Operator", Reason: "The operator was assumed to have the library of clusterctl " + version.Text() + "; give another with --client.",
		}}
		maps.Copy(request.Origins, outer.Origins)
	}
	for _, release := range plan.Releases {
		request.Sources = append(request.Sources, release.Source())
	}
	request.Command = &engine.Command{Inspect: func(context.Context, *artifact.Set) (seen engine.Inspection, _ error) {
		for _, release := range plan.Releases {
			seen.Providers = append(seen.Providers, release.Summary())
		}
		return seen, nil
	}}
	report, err := engine.Evaluate(ctx, request)
	if errors.Is(err, engine.ErrNothingToCheck) {
		return &result.Report{NotChecked: append(unread, result.Unchecked{What: "the Cluster API Operator's providers", Reason: err.Error()})}, nil
	}
	if err != nil {
		return nil, err
	}
	adaptToOperator(report, install, isNamed)
	return report, nil
}

// operatorLibrary returns the version of clusterctl that stands for the operator's: the one that was named, else the
// newest of the core provider's series, else the newest.
func operatorLibrary(data *matrix.Client, requirements []matrix.Requirement, install capi.OperatorInstall) (v matrix.Version, isNamed bool) {
	for _, r := range requirements {
		if r.Client == capi.Clusterctl && !r.Exact.IsZero() {
			return r.Exact, true
		}
	}
	v = data.Newest()
	for _, release := range data.Releases() {
		if release.SameSeries(install.CoreVersion()) {
			v = release
		}
	}
	return v, false
}

// adaptToOperator takes back what holds for the clusterctl command, and not for the operator.
func adaptToOperator(report *result.Report, install capi.OperatorInstall, isNamed bool) {
	report.Findings = slices.DeleteFunc(report.Findings, func(f result.Finding) bool {
		switch f.Rule {
		case "target-namespace-missing": // each provider goes into the namespace of its object
			return true
		case "variable-unset":
			return install.MayHaveMoreValues
		}
		return f.Severity == result.Note || slices.Contains(policy.Rules, rules.ByID(f.Rule))
	})
	for i := range report.Findings {
		f := &report.Findings[i]
		f.Detail = strings.TrimSpace(f.Detail + " The Cluster API Operator installs this release.")
		if f.Rule == "variable-unset" {
			f.Fix = "add it to the Secret that the provider's configSecret names"
		}
		if f.Client == capi.Clusterctl && !isNamed && f.Severity == result.Error && f.Affects != matrix.All().String() {
			f.Severity = result.Warning
			f.Certain = false
		}
	}
	if install.MayHaveMoreValues {
		report.NotChecked = append(report.NotChecked, result.Unchecked{
			What: "whether the providers' variables are set", Reason: "a Secret that configSecret names is not among the files, or is encrypted",
		})
	}
}
