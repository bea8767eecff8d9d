package clusterctl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/matrix"
)

// Request is a command, and where it would run.
type Request struct {
	Command *Command
	Client  Client
	Store   *Store
	// Inventory is the cluster's providers. It is nil if no cluster was read, and empty for a cluster without any.
	Inventory []cluster.Provider
}

// Plan is what a command would install.
type Plan struct {
	Install   *capi.Install
	Releases  []*Release // in the order of Install.Targets
	Unchecked []result.Unchecked

	resolver *resolver
}

// resolver makes one plan.
type resolver struct {
	command   *Command
	client    Client
	store     *Store
	config    *config
	overrides string
	installed []provider
}

// notes collects the obstacles and unchecked items found while one provider is resolved.
type notes struct {
	obstacles []capi.Obstacle
	unchecked []result.Unchecked
}

func (n *notes) notChecked(what string, why error) {
	n.unchecked = append(n.unchecked, result.Unchecked{What: what, Reason: why.Error()})
}

// Resolve chooses and fetches the releases, all providers at once. An error names every provider that failed.
func Resolve(ctx context.Context, request Request) (*Plan, error) {
	r, err := newResolver(ctx, request)
	if err != nil {
		return nil, err
	}
	named, err := r.command.providers(r.client)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Install: r.describe(), resolver: r}
	if r.command.Upgrade {
		return plan, r.planUpgrade(ctx, plan, named, request.Inventory != nil)
	}
	return plan, r.planInit(ctx, plan, named)
}

func newResolver(ctx context.Context, request Request) (*resolver, error) {
	r := &resolver{command: request.Command, client: request.Client, store: request.Store}
	if !r.client.Data.Known().Contains(r.client.Version) {
		return nil, fmt.Errorf("%s is older than the data, which starts at %s", r.client, r.client.Data.Releases()[0])
	}
	err := r.command.checkFlags(r.client)
	if err != nil {
		return nil, err
	}
	if r.config, err = loadConfig(ctx, r.command.Flag("config"), r.client, r.store); err != nil {
		return nil, err
	}
	if r.overrides, err = r.config.overridesFolder(r.client); err != nil {
		return nil, fmt.Errorf("overridesFolder: %w", err)
	}
	for _, entry := range request.Inventory {
		p := provider{kindNamed(entry.Type), entry.ProviderName, entry.Version, entry.Metadata.Namespace}
		if p.kind == nil || semantic(p.tag) == nil {
			return nil, fmt.Errorf("the cluster's inventory has a provider %q of type %q at version %q, which cannot be judged", p.name, entry.Type, p.tag)
		}
		r.installed = append(r.installed, p)
		r.config.addDefault(p, entry.URL)
	}
	sortByKind(r.installed)
	return r, nil
}

func sortByKind(providers []provider) {
	slices.SortStableFunc(providers, func(a, b provider) int { return slices.Index(kinds, a.kind) - slices.Index(kinds, b.kind) })
}

func (r *resolver) describe() *capi.Install {
	topology, _ := strconv.ParseBool(os.Getenv("CLUSTER_TOPOLOGY"))
	install := &capi.Install{
		Clusterctl: r.client.Version, Upgrade: r.command.Upgrade, Topology: topology,
		Contract: r.command.Flag("contract"), TargetNamespace: r.command.Flag("target-namespace"),
		MigratesCRDs: r.command.Upgrade && (r.client.has("upgrade.migrates-crds") || r.command.Flag("enable-crd-storage-version-migration") == "true"),
	}
	for _, p := range r.installed {
		install.Installed = append(install.Installed, &capi.Installed{Label: p.label(), Namespace: p.namespace, Version: versionOf(p.tag)})
	}
	return install
}

// versionOf reads a tag that is a semantic version. One with numbers too large to be real is unknown.
func versionOf(tag string) matrix.Version {
	v, _ := matrix.ParseVersion(tag)
	return v
}

// gather resolves the providers in parallel, and adds the releases, of which there may be none for a provider.
func (p *Plan) gather(providers []provider, resolve func(provider, *notes) (*Release, error)) error {
	releases := make([]*Release, len(providers))
	collected := make([]notes, len(providers))
	failures := make([]error, len(providers))
	var group sync.WaitGroup
	for i, each := range providers {
		group.Go(func() {
			releases[i], failures[i] = resolve(each, &collected[i])
			if failures[i] != nil {
				failures[i] = fmt.Errorf("%s: %w", each.label(), failures[i])
			}
		})
	}
	group.Wait()
	for i, release := range releases {
		p.Install.Obstacles = append(p.Install.Obstacles, collected[i].obstacles...)
		p.Unchecked = append(p.Unchecked, collected[i].unchecked...)
		if release != nil {
			p.Releases = append(p.Releases, release)
			p.Install.Targets = append(p.Install.Targets, release.Target)
		}
	}
	return errors.Join(failures...)
}

// Lookup finds a variable as clusterctl would. Never print what it returns.
func (p *Plan) Lookup(name string) (string, bool) { return p.resolver.config.lookup(name) }

// ConfigPath returns the config file that was read, or "".
func (p *Plan) ConfigPath() string { return p.resolver.config.path }

func (r *resolver) planInit(ctx context.Context, plan *Plan, named []provider) error {
	all := slices.Clone(named)
	hasCore := len(r.installed) > 0 && r.installed[0].kind.isCore()
	for _, k := range kinds {
		if !hasCore && k.implied != "" && len(r.command.values(k)) == 0 {
			all = append(all, provider{kind: k, name: k.implied})
		}
	}
	sortByKind(all)
	if hasCore {
		// Without the metadata, the rules go by the version that the cluster stores.
		plan.Install.Installed[0].Contract = r.publishedContract(ctx, r.installed[0])
	}
	return plan.gather(all, func(p provider, n *notes) (*Release, error) {
		release, err := r.forInit(ctx, p, n)
		if err == nil && !slices.Contains(named, p) {
			release.how = append([]string{"implied"}, release.how...)
		}
		return release, err
	})
}

// publishedContract returns the contract in a release's own metadata, or "".
func (r *resolver) publishedContract(ctx context.Context, p provider) string {
	repo, err := r.repository(p)
	if err != nil {
		return ""
	}
	metadata, err := repo.file(ctx, p.tag, metadataName)
	if err != nil || metadata == nil {
		return ""
	}
	return contractOf(capi.SeriesIn(metadata.data), p.tag)
}

func (r *resolver) forInit(ctx context.Context, p provider, n *notes) (*Release, error) {
	repo, err := r.repository(p)
	if err != nil {
		return nil, err
	}
	how, obstacle := "pinned", (*capi.Obstacle)(nil)
	switch {
	case repo.defaultTag == downloadTag && p.tag == "":
		return nil, fmt.Errorf("clusterctl takes \"download\" in the url of %s for its version; name one, as in %[1]s:v1.2.3, or write releases/VERSION/FILE", p.name)
	case repo.defaultTag != latestTag && p.tag == "":
		p.tag, how = repo.defaultTag, "pinned by its URL"
	case p.tag == "":
		chosen, err := r.latest(ctx, repo)
		if err != nil {
			return nil, err
		}
		p.tag, how, obstacle = chosen.tag, latestTag, chosen.obstacle
	}
	release, err := r.fetch(ctx, repo, p, how, n)
	if err != nil {
		return nil, err
	}
	if how == "pinned" && repo.defaultTag == latestTag {
		if obstacle, err = r.obstacleToPin(ctx, repo, p.tag); err != nil {
			n.notChecked("whether the newest release of "+p.label()+" blocks the install", err)
		} else if obstacle != nil {
			obstacle.Certain = false
		}
	}
	// A problem in the chosen release itself is already reported by the rules that check its files.
	if obstacle != nil && (obstacle.Certain || !strings.HasPrefix(obstacle.Path, repo.folder(p.tag)+string(os.PathSeparator))) {
		n.obstacles = append(n.obstacles, *obstacle)
	}
	return release, nil
}
