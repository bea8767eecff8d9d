package clusterctl

import (
	"context"
	"errors"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/format/capi"
)

// ResolveDeclared is Resolve for the provider objects of the Cluster API Operator. It implies no provider, and lists
// one that it cannot fetch as not checked: the files that declare it are still worth judging.
func ResolveDeclared(ctx context.Context, client Client, store *Store, declared []capi.OperatorProvider) (*Plan, []result.Unchecked) {
	var unread []result.Unchecked
	leaveOut := func(d capi.OperatorProvider, why error) {
		unread = append(unread, result.Unchecked{File: d.Path, What: d.Shown, Reason: strings.ReplaceAll(why.Error(), "\n", "; ")})
	}
	command, err := Parse([]string{"init"})
	var r *resolver
	if err == nil {
		r, err = newResolver(ctx, Request{Command: command, Client: client, Store: store})
	}
	if err != nil {
		for _, d := range declared {
			leaveOut(d, err)
		}
		return &Plan{}, unread
	}
	var providers []provider
	byProvider := map[provider]capi.OperatorProvider{}
	for _, d := range declared {
		p, err := r.declare(d)
		if err != nil {
			leaveOut(d, err)
		} else if _, known := byProvider[p]; !known {
			providers = append(providers, p)
			byProvider[p] = d
		}
	}
	sortByKind(providers)
	plan := &Plan{Install: r.describe(), resolver: r}
	_ = plan.gather(providers, func(p provider, n *notes) (*Release, error) { // every failure becomes a note
		release, err := r.forInit(ctx, p, n)
		if d := byProvider[p]; err != nil {
			n.unchecked = []result.Unchecked{{File: d.Path, What: d.Shown, Reason: strings.ReplaceAll(err.Error(), "\n", "; ")}}
		}
		return release, nil
	})
	unread = append(unread, plan.Unchecked...)
	plan.Unchecked = nil
	return plan, unread
}

// declare returns the provider of an object, and adds the object's own URL to the configuration.
func (r *resolver) declare(d capi.OperatorProvider) (provider, error) {
	p := provider{kind: kindNamed(d.Kind), name: d.Name, tag: d.Version}
	switch {
	case d.WhyUnknown != "":
		return p, errors.New(d.WhyUnknown)
	case p.kind == nil:
		return p, errors.New("clusterctl has no such kind of provider")
	case p.tag != "" && semantic(p.tag) == nil:
		return p, errors.New("its version is not a semantic version")
	case d.URL == "":
		return p, nil
	case !strings.HasPrefix(d.URL, "https://") || strings.Contains(d.URL, "$"): // a file must name neither a local folder nor a variable
		return p, errors.New("its fetchConfig.url is not an https URL")
	}
	url := strings.TrimSuffix(d.URL, "/")
	if strings.HasSuffix(url, "/releases") {
		url += "/" + latestTag + "/" + p.kind.flag + "-components.yaml"
	}
	if r.config.providers == nil {
		r.config.providers = map[string]entry{}
	}
	r.config.providers[p.label()] = entry{name: d.Name, url: url, place: "fetchConfig"}
	return p, nil
}
