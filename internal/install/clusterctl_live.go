package install

import (
	"cmp"
	"context"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
)

// inspectPlan reads what the cluster has in place of a plan's components.
func (in *installer) inspectPlan(ctx context.Context, plan *clusterctl.Plan, set *artifact.Set) (engine.Inspection, error) {
	deliver := func(o *artifact.Object) (delivery, bool) { return componentDelivery(plan.Install, o) }
	found := in.inspect(ctx, in.live, set, deliver, capi.ClusterCRD)
	if found.crdFailure != nil {
		return engine.Inspection{}, clusterError(found.crdFailure)
	}
	plan.Install.CRDs = found.seen.CRDs
	for _, release := range plan.Releases {
		found.seen.Providers = append(found.seen.Providers, release.Summary())
	}
	return found.seen, nil
}

// componentDelivery says how clusterctl sends an object of a provider's components. It creates them one by one,
// after cert-manager, and in an upgrade it first deletes all but the CRDs and the namespace.
func componentDelivery(install *capi.Install, o *artifact.Object) (delivery, bool) {
	group, _, _ := strings.Cut(o.APIVersion, "/")
	provider := capi.ProviderOf(o.Document.File)
	if provider == nil || strings.HasSuffix(group, "cert-manager.io") {
		return delivery{}, false
	}
	how := delivery{namespace: cmp.Or(install.TargetNamespace, o.Node.Text("metadata", "namespace")), first: true}
	if target := install.Target(provider.Label); target != nil && install.Upgrade {
		if current := install.Current(target.Label, target.Namespace); current != nil {
			how.namespace = current.Namespace
			how.compare = capi.UsesDefaults(o.Document)
		}
		if o.Kind != crdKind {
			how.update = artifact.Recreated
		}
	}
	return how, true
}
