package clusterctl

import (
	"context"
	"slices"

	"github.com/compatctl/compatctl/internal/format/capi"
)

// Candidates returns, highest first, the final releases that might take the place of one in the plan:
// those whose contract, by the newest metadata, suits the client and the core provider. One that clusterctl chose
// as the latest is among them, since the fault may lie in the choosing.
func (p *Plan) Candidates(ctx context.Context, release *Release) ([]string, error) {
	h, err := release.repo.history(ctx)
	if err != nil {
		return nil, err
	}
	if len(h.series) == 0 && release.metadata != nil {
		h.series = capi.SeriesIn(release.metadata.data)
	}
	current := p.Install.Current(release.Label, release.Namespace)
	return slices.DeleteFunc(finals(h.tags), func(tag string) bool {
		v := versionOf(tag)
		if p.Install.Upgrade && current != nil && v.Compare(current.Version) <= 0 {
			return true
		}
		withdrawn := slices.ContainsFunc(append([]*capi.Record{release.Own}, release.Newest...), func(r *capi.Record) bool {
			return r != nil && r.Find(v) != nil && r.Find(v).Withdrawn != ""
		})
		contract := contractOf(h.series, tag)
		return tag == release.Tag && !release.Latest || withdrawn || contract != "" && !p.suits(release, contract)
	}), nil
}

func (p *Plan) suits(release *Release, contract string) bool {
	client, core := p.resolver.client, p.Install.CoreContract()
	if release.Label == capi.CoreLabel && p.Install.Upgrade {
		return contract == client.contract()
	}
	return client.has("contract."+contract) && (release.Label == capi.CoreLabel || core == "" || capi.Admits(client.Data, client.Version, core, contract))
}

// ReleasedWith returns the releases of the plan that must have one version with this one, in the plan's order.
// The core and the kubeadm providers are released and tested together.
func (p *Plan) ReleasedWith(release *Release) []*Release {
	if !capi.IsOwnProvider(release.Label) {
		return []*Release{release}
	}
	return slices.DeleteFunc(slices.Clone(p.Releases), func(r *Release) bool { return !capi.IsOwnProvider(r.Label) })
}

// IsLocal reports whether the provider's releases are in a folder, so that trying one costs no download.
func (r *Release) IsLocal() bool {
	_, isLocal := r.repo.host.(localHost)
	return isLocal
}

// Only returns a plan for another version of some providers, alone, on a cluster with this plan's core provider.
func (p *Plan) Only(ctx context.Context, group []*Release, tag string) (*Plan, error) {
	r := p.resolver
	trial := &Plan{Install: r.describe(), resolver: r}
	trial.Install.Contract = ""
	byLabel := map[string]*Release{}
	var others []provider
	for _, release := range group {
		other := release.provider
		other.tag = tag
		others = append(others, other)
		byLabel[release.Label] = release
	}
	trial.Install.Installed = slices.DeleteFunc(trial.Install.Installed, func(i *capi.Installed) bool { return byLabel[i.Label] == nil })
	if contract := p.Install.CoreContract(); byLabel[capi.CoreLabel] == nil && contract != "" && !p.Install.Upgrade {
		trial.Install.Installed = append(trial.Install.Installed, &capi.Installed{Label: capi.CoreLabel, Contract: contract})
	}
	return trial, trial.gather(others, func(other provider, n *notes) (*Release, error) {
		release := byLabel[other.label()]
		found, err := r.fetch(ctx, release.repo, other, "pinned", n)
		if err == nil && p.Install.Upgrade && release.metadata != nil {
			found.metadata = release.metadata
		}
		return found, err
	})
}

// Pinned returns the arguments that install exactly this plan, but with another version of some providers.
func (p *Plan) Pinned(group []*Release, tag string) []string {
	var providers []provider
	for _, each := range p.Releases {
		pinned := each.provider
		if slices.Contains(group, each) {
			pinned.tag = tag
		}
		providers = append(providers, pinned)
	}
	return p.resolver.command.with(providers)
}
