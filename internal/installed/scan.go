package installed

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/matrix"
)

// ObjectsPerRun is how many applied objects are parsed at one time.
const ObjectsPerRun = 200

// Scan reads a source such as cluster:prod and judges all of it. Unless the request names versions of Kubernetes,
// the cluster's own must work.
func Scan(ctx context.Context, source string, request engine.Request, progress func(string)) (*result.Report, error) {
	inventory, err := Read(ctx, source, progress)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(request.Clients, func(r matrix.Requirement) bool { return r.Client == kube.Client }) {
		request.Clients = append(slices.Clone(request.Clients), engine.Exactly(kube.Client, inventory.Kubernetes))
		request.Origins = map[string]engine.Origin{kube.Client: {Source: "the cluster", Reason: "The cluster is " + inventory.Kubernetes.Text() + "."}}
	}
	j := NewJudge(inventory, request)
	// The first part also finds any fault of the request itself.
	first, err := j.StoredVersions(ctx)
	if err != nil {
		return nil, err
	}
	parts := j.parts()
	reports := make([]*result.Report, len(parts))
	err = InParallel(ctx, len(parts), progress, func(i int) {
		var err error
		if reports[i], err = parts[i].judge(ctx); err != nil {
			reports[i] = &result.Report{NotChecked: []result.Unchecked{{What: parts[i].name, Reason: err.Error()}}}
		}
	})
	if err != nil {
		return nil, err
	}
	report := join(append([]*result.Report{first}, reports...))
	report.Notices = append(report.Notices, "the cluster has "+inventory.Summary())
	report.NotChecked = append(Unchecked(inventory.Gaps), report.NotChecked...)
	return report, nil
}

// InParallel calls judge with each number below count, on all cores, and reports its progress.
func InParallel(ctx context.Context, count int, progress func(string), judge func(int)) error {
	const mostAtOnce = 4 // each holds a rendered chart
	var done atomic.Int64
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), mostAtOnce))
	for i := range count {
		group.Go(func() error {
			if ctx.Err() == nil {
				judge(i)
				progress(fmt.Sprintf("judging what is installed: %d of %d", done.Add(1), count))
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// part is a share of the inventory that is judged in one go.
type part struct {
	name  string
	judge func(context.Context) (*result.Report, error)
}

func (j *Judge) parts() []part {
	var parts []part
	for _, release := range j.Releases {
		parts = append(parts, part{"the Helm release " + release.String(), func(ctx context.Context) (*result.Report, error) {
			content, err := release.Open()
			if err != nil {
				return nil, err
			}
			stored, err := j.Stored(ctx, content)
			if err != nil {
				return nil, err
			}
			_, rendered, err := j.Chart(ctx, content, nil)
			if err != nil {
				rendered = &result.Report{NotChecked: []result.Unchecked{{File: release.Path(), What: ChartRendering, Reason: err.Error()}}}
			}
			return join([]*result.Report{stored, rendered}), nil
		}})
	}
	for objects := range slices.Chunk(j.Applied, ObjectsPerRun) {
		name := fmt.Sprintf("the objects from %s to %s", objects[0].Path(), objects[len(objects)-1].Path())
		parts = append(parts, part{name, func(ctx context.Context) (*result.Report, error) { return j.Objects(ctx, objects) }})
	}
	for _, provider := range j.Providers {
		parts = append(parts, part{"the provider " + clusterctl.Label(provider) + " " + provider.Version, func(ctx context.Context) (*result.Report, error) {
			return j.Provider(ctx, j.Core(), j.Providers, provider)
		}})
	}
	return parts
}

// Summary counts what was read.
func (i *Inventory) Summary() string {
	objects := slices.CompactFunc(slices.Clone(i.Applied), func(a, b *Applied) bool { return a.Resource == b.Resource && a.Path() == b.Path() })
	counts := []string{phrase.Count(len(i.Releases), "Helm release"), phrase.Count(len(objects), "applied object"), phrase.Count(len(i.CRDs), "CRD")}
	if len(i.Providers) > 0 {
		counts = append(counts, phrase.Count(len(i.Providers), "provider"))
	}
	return phrase.Series(counts, len(counts), func(text string) string { return text })
}

// Unchecked lists gaps for a report. Those of single kinds that have one cause share an entry.
func Unchecked(gaps []Gap) []result.Unchecked {
	entries := []result.Unchecked{}
	byCause := map[string][]string{}
	for _, gap := range gaps {
		if gap.Essential || gap.Kind == "" {
			entries = append(entries, result.Unchecked{What: gap.What, Reason: gap.Why})
		} else {
			byCause[gap.Why] = append(byCause[gap.Why], gap.What)
		}
	}
	for _, why := range slices.Sorted(maps.Keys(byCause)) {
		entries = append(entries, result.Unchecked{What: strings.Join(byCause[why], ", "), Reason: why})
	}
	return entries
}

// join makes one report of those of several parts.
func join(parts []*result.Report) *result.Report {
	all := &result.Report{
		Schema: result.Schema, Verdict: result.Compatible, Policy: parts[0].Policy, Clients: []result.Client{}, Findings: []result.Finding{},
		Files: result.Files{Checked: []string{}, Skipped: []result.Skipped{}}, NotChecked: []result.Unchecked{}, Notices: []string{},
	}
	seen := map[any]bool{}
	for _, part := range parts {
		for _, c := range part.Clients {
			all.Clients = joinClient(all.Clients, c)
		}
		// A waiver that one part does not use may be for another.
		findings := slices.DeleteFunc(part.Findings, func(f result.Finding) bool { return f.Rule == "waiver-unused" })
		all.Findings = appendNew(all.Findings, findings, seen)
		all.NotChecked = appendNew(all.NotChecked, part.NotChecked, seen)
		all.Notices = appendNew(all.Notices, part.Notices, seen)
		all.Waived = append(all.Waived, part.Waived...)
		all.Files.Checked = append(all.Files.Checked, part.Files.Checked...)
	}
	slices.SortFunc(all.Clients, func(a, b result.Client) int { return strings.Compare(a.Name, b.Name) })
	slices.SortStableFunc(all.Findings, func(a, b result.Finding) int { return strings.Compare(a.File, b.File) })
	if all.Count(result.Error) > 0 {
		all.Verdict = result.Incompatible
	}
	return all
}

func appendNew[T comparable](list, more []T, seen map[any]bool) []T {
	for _, item := range more {
		if !seen[item] {
			seen[item] = true
			list = append(list, item)
		}
	}
	return list
}

// joinClient narrows a client's compatible versions to those that one more part can take.
func joinClient(clients []result.Client, c result.Client) []result.Client {
	i := slices.IndexFunc(clients, func(other result.Client) bool { return other.Name == c.Name })
	if i < 0 {
		return append(clients, c)
	}
	joined := &clients[i]
	before, _ := matrix.ParseSet(joined.Compatible)
	more, _ := matrix.ParseSet(c.Compatible)
	both := before.Intersect(more).Finals()
	joined.Compatible, joined.Minimum = both.String(), ""
	joined.Required, joined.RequiredBy = cmp.Or(joined.Required, c.Required), cmp.Or(joined.RequiredBy, c.RequiredBy)
	if client, err := matrix.Builtin().Client(c.Name); err == nil && !client.Minimum(both).IsZero() {
		joined.Minimum = client.Minimum(both).String()
	}
	return clients
}
