package installed

import (
	"context"
	"errors"
	"slices"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/matrix"
)

// Core returns the version of Cluster API's core provider, or the zero Version.
func (i *Inventory) Core() matrix.Version {
	for _, p := range i.Providers {
		if clusterctl.Label(p) == capi.CoreLabel {
			v, _ := matrix.ParseVersion(p.Version)
			return v
		}
	}
	return matrix.Version{}
}

// ProviderUpgrade is a clusterctl upgrade apply, in a cluster that need not exist yet.
type ProviderUpgrade struct {
	Clusterctl matrix.Version
	Installed  []cluster.Provider
	Targets    []cluster.Provider
	CRDs       map[string]artifact.LiveCRD
	// Tolerates is as in engine.Command.
	Tolerates map[string]string
}

func (j *Judge) clusterctlRequest(version matrix.Version) (request clusterctl.Request, err error) {
	if version.IsZero() {
		return request, errors.New("the cluster has no core provider, whose version would tell that of clusterctl")
	}
	request.Store, request.Client.Version = j.store, version
	request.Client.Data, err = j.request.Policy.Matrix().Client(capi.Clusterctl)
	return request, err
}

// Catalog returns what an installed provider has published, where a version of clusterctl looks for it.
func (j *Judge) Catalog(ctx context.Context, version matrix.Version, provider cluster.Provider) (*clusterctl.Catalog, error) {
	request, err := j.clusterctlRequest(version)
	if err != nil {
		return nil, err
	}
	return clusterctl.ReadCatalog(ctx, request, provider)
}

// Upgrade judges an upgrade of providers as check would, for the judge's versions of Kubernetes.
func (j *Judge) Upgrade(ctx context.Context, upgrade ProviderUpgrade) (*engine.Run, *result.Report, error) {
	resolve, err := j.clusterctlRequest(upgrade.Clusterctl)
	if err != nil {
		return nil, nil, err
	}
	resolve.Inventory = upgrade.Installed
	if resolve.Command, err = clusterctl.Parse(clusterctl.UpgradeArguments(upgrade.Targets)); err != nil {
		return nil, nil, err
	}
	plan, err := clusterctl.Resolve(ctx, resolve)
	if err != nil {
		return nil, nil, err
	}
	plan.Install.CRDs = upgrade.CRDs
	request := j.request
	request.Whole, request.Values, request.Settings = true, plan.Lookup, []any{plan.Install}
	request.Clients = slices.DeleteFunc(slices.Clone(request.Clients), func(r matrix.Requirement) bool { return r.Client != kube.Client })
	request.Clients = append(request.Clients, engine.Exactly(capi.Clusterctl, upgrade.Clusterctl))
	request.Unchecked = plan.Unchecked
	for _, release := range plan.Releases {
		request.Sources = append(request.Sources, release.Source())
	}
	request.Command = &engine.Command{Tolerates: upgrade.Tolerates, Inspect: func(context.Context, *artifact.Set) (seen engine.Inspection, err error) {
		seen.CRDs = upgrade.CRDs
		return seen, nil
	}}
	run, err := engine.Load(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	report, err := run.Judge()
	return run, report, err
}

// aboutKubernetes holds the rules that speak of the cluster's version without naming it as the client.
var aboutKubernetes = []string{"management-cluster-untested", "management-cluster-too-old", "client-not-promised", "release-withdrawn"}

// Provider judges the published files of an installed provider, for the judge's versions of Kubernetes. It keeps only
// what is about those: the provider is installed, so whatever else clusterctl needs, it had.
func (j *Judge) Provider(ctx context.Context, core matrix.Version, all []cluster.Provider, provider cluster.Provider) (*result.Report, error) {
	upgrade := ProviderUpgrade{Clusterctl: core, Installed: all, Targets: []cluster.Provider{provider}, CRDs: map[string]artifact.LiveCRD{}}
	_, report, err := j.Upgrade(ctx, upgrade)
	if err != nil {
		return nil, err
	}
	report.Findings = slices.DeleteFunc(report.Findings, func(f result.Finding) bool {
		return f.Client != kube.Client && !slices.Contains(aboutKubernetes, f.Rule)
	})
	report.Clients = slices.DeleteFunc(report.Clients, func(c result.Client) bool { return c.Name != kube.Client })
	report.NotChecked = nil
	return report, nil
}
