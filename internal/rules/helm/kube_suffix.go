package helm

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var kubeSuffix = &rule.Rule{
	ID:      "helm-kube-suffix",
	Summary: "A `kubeVersion` without `-0`, which refuses EKS and GKE",
	Breaks: "Those clusters report versions such as `v1.29.4-eks-0a1b2c3`, which Helm reads as pre-releases, and a bound without a suffix " +
		"refuses every pre-release. Newer versions of `helm template` drop the suffix of `--kube-version`, so only the real install fails.",
	Fix:         "Put `-0` after every bound: `>=1.25.0-0 <1.35.0-0`.",
	Limitations: "It is an error only if such a version is asked for, as in `--client kubernetes@v1.29.4-eks-0a1b2c3`, or is the cluster's.",
	Evidence:    "https://github.com/hashicorp/consul-helm/issues/872",
	Check:       eachChart(checkKubeSuffix),
}

const sharedSuffix = "semver.shared-suffix"

func checkKubeSuffix(p *pass) {
	n := p.top.Field("kubeVersion")
	c, err := parseConstraint(rangeText(n))
	if n.Text() == "" || err != nil {
		return
	}
	base := rule.Finding{
		At: p.top.Metadata.At(n), Fix: "put -0 after every bound",
		Detail: "Helm reads a vendor's suffix as a pre-release, which a bound without -0 refuses.",
	}
	refused := false
	for _, v := range p.Asked[kube.Client] {
		refused = p.reportRefusal(base, c, v) || refused
	}
	// An install has one cluster, and its version has been judged.
	if refused || p.Set.Install != nil && len(p.Asked[kube.Client]) > 0 {
		return
	}
	samples := vendorBuilds(c)
	base.Possible = true
	switch {
	case slices.ContainsFunc(samples, func(v string) bool { return !c.accepts(v) }):
		base.Message = fmt.Sprintf("kubeVersion %q refuses EKS and GKE clusters", p.top.Metadata.Show(n))
	case slices.ContainsFunc(samples, func(v string) bool { return !c.acceptsTermByTerm(v) }):
		base.Need, base.Message = p.needs(sharedSuffix), "refuses EKS and GKE clusters, as a bound of kubeVersion lacks -0"
	default:
		return
	}
	p.Report(base)
}

// reportRefusal reports a version that is within the range, and is refused for its suffix alone.
func (p *pass) reportRefusal(f rule.Finding, c constraint, v matrix.Version) bool {
	switch {
	case !c.accepts(v.String()) || !isSemver(v.Text()):
		return false
	case !c.accepts(v.Text()):
		f.Need = &rule.Need{Client: p.Set.Client(kube.Client), Works: matrix.Exactly(v).Complement()}
		f.Message = "is refused by kubeVersion when it calls itself " + v.Text()
	case !c.acceptsTermByTerm(v.Text()):
		f.Need, f.Message = p.needs(sharedSuffix), "refuses Kubernetes "+v.Text()+", as a bound of kubeVersion lacks -0"
		f.Need.WarnIfUnrequested = true
	default:
		return false
	}
	p.Report(f)
	return true
}

// vendorBuilds returns a suffixed version from the inside of each stretch that the range accepts.
func vendorBuilds(c constraint) []string {
	var builds []string
	for _, edge := range c.edges() {
		if next := release(edge.Major(), edge.Minor(), edge.Patch()+1); c.accepts(edge.String()) && c.accepts(next.String()) {
			builds = append(builds, next.String()+"-eks-1")
		}
	}
	return builds
}
