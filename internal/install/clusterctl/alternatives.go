package clusterctl

import (
	"context"
	"slices"

	"github.com/compatctl/compatctl/internal/format/capi"
)

// Candidates returns, highest first, the final releases that might take the place of one in the plan:
// those whose contract, by the newest metadata, suits the client and the core provider.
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
		return tag == release.Tag || withdrawn || contract != "" && !p.suits(release, contract)
	}), nil
}

func (p *Plan) suits(release *Release, contract string) bool {
	client, core := p.resolver.client, p.Install.CoreContract()
	if release.Label == capi.CoreLabel && p.Install.Upgrade {
		return contract == client.contract()
	}
	return client.has("contract."+contract) && (release.Label == capi.CoreLabel || core == "" || capi.Admits(client.Data, client.Version, core, contract))
}

// Only returns a plan for another release of one provider, alone, on a cluster with this plan's core provider.
func (p *Plan) Only(ctx context.Context, release *Release, tag string) (*Plan, error) {
	r := p.resolver
	trial := &Plan{Install: r.describe(), resolver: r}
	trial.Install.Contract = ""
	other := release.provider
	other.tag = tag
	trial.Install.Installed = slices.DeleteFunc(trial.Install.Installed, func(i *capi.Installed) bool { return i.Label != release.Label })
	if len(trial.Install.Installed) == 0 {
		trial.Install.Installed = nil
	}
	if contract := p.Install.CoreContract(); release.Label != capi.CoreLabel && contract != "" && !p.Install.Upgrade {
		trial.Install.Installed = append(trial.Install.Installed, &capi.Installed{Label: capi.CoreLabel, Contract: contract})
	}
	return trial, trial.gather([]provider{other}, func(other provider, n *notes) (*Release, error) {
		found, err := r.fetch(ctx, release.repo, other, "pinned", n)
		if err == nil && p.Install.Upgrade && release.metadata != nil {
			found.metadata = release.metadata
		}
		return found, err
	})
}

// Pinned returns the arguments that install exactly this plan, but with another release of one provider.
func (p *Plan) Pinned(release *Release, tag string) []string {
	var providers []provider
	for _, each := range p.Releases {
		providers = append(providers, each.provider)
		if each == release {
			providers[len(providers)-1].tag = tag
		}
	}
	return p.resolver.command.with(providers)
}
