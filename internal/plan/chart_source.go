package plan

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/source/helmhome"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// chartSource is where a release's chart is published. Helm itself does not record that.
type chartSource struct {
	name    string // a source, as the user would write it
	alias   string // its name in helm repo list, if it was found there
	entries []chartEntry
	err     error // why there is none
}

// chartEntry is one published version of a chart.
type chartEntry struct {
	source  string
	version matrix.Version
	open    func(context.Context) (*releases.Release, error)
}

func (s *chartSource) String() string { return sourcename.Shown(s.name) }

// sourceOf finds a release's chart: where the user, Flux or Argo CD says, or else in a repository that the user has added to Helm.
func (p *planner) sourceOf(ctx context.Context, r *release, content *installed.Content) *chartSource {
	if r.source != nil {
		return r.source
	}
	name := cmp.Or(p.Charts[r.String()], p.Charts[r.chart])
	if name == "" && r.Flux != nil {
		name = r.Flux.Source
	}
	if name == "" && r.Argo != nil {
		name = r.Argo.Source
	}
	if name != "" {
		r.source = p.listChart(ctx, name, r.chart)
	} else {
		r.source = p.findInHelmRepositories(ctx, r, content)
	}
	return r.source
}

func (p *planner) listChart(ctx context.Context, name, chart string) *chartSource {
	s := &chartSource{name: name}
	var err error
	if sourcename.IsRemote(name) {
		var listed []releases.Listed
		listed, err = p.Opener.ListOf(ctx, name, chart)
		for _, l := range listed {
			s.entries = append(s.entries, chartEntry{l.Source, l.Version, l.Open})
		}
	} else {
		var entries []history.Entry
		entries, err = history.List(ctx, p.Opener, name)
		for _, entry := range entries {
			s.entries = append(s.entries, chartEntry{entry.Source, entry.Version, entry.Open})
		}
	}
	s.entries = slices.DeleteFunc(s.entries, func(e chartEntry) bool { return e.version.IsZero() })
	switch {
	case err != nil:
		s.err = fmt.Errorf("the chart's releases could not be listed: %w", err)
	case len(s.entries) == 0:
		s.err = fmt.Errorf("%s has no release of the chart %s", s, chart)
	}
	return s
}

// findInHelmRepositories takes only a repository that has the very chart which is installed, since names repeat.
func (p *planner) findInHelmRepositories(ctx context.Context, r *release, content *installed.Content) *chartSource {
	repositories, err := helmhome.Repositories()
	if err != nil {
		return &chartSource{err: err}
	}
	for _, repository := range repositories {
		p.Progress(fmt.Sprintf("looking for %s in the repository %s", r.chart, repository.Name))
		s := p.listChart(ctx, sourcename.Helm+strings.TrimSuffix(repository.URL, "/")+"/"+r.chart, r.chart)
		if published, err := s.open(ctx, content.ChartVersion); err == nil && hasTemplatesOf(published, content.Chart) {
			s.alias = repository.Name
			return s
		}
	}
	return &chartSource{err: fmt.Errorf(
		"the chart's source is unknown, so no release was looked for; run helm repo add, or give --chart %s=helm:URL or --chart %[1]s=oci://HOST/PATH", r.chart)}
}

func hasTemplatesOf(published, stored *releases.Release) bool {
	for _, template := range stored.Files {
		if !strings.HasPrefix(template.Name, "templates/") {
			continue
		}
		want, _ := template.Read() // it is in memory
		if !slices.ContainsFunc(published.Files, func(f releases.File) bool {
			if !strings.HasSuffix("/"+f.Name, "/"+template.Name) {
				return false
			}
			data, err := f.Read()
			return err == nil && bytes.Equal(data, want)
		}) {
			return false
		}
	}
	return true
}

func (s *chartSource) versions() []matrix.Version {
	versions := make([]matrix.Version, len(s.entries))
	for i, entry := range s.entries {
		versions[i] = entry.version
	}
	return versions
}

func (s *chartSource) find(v matrix.Version) *chartEntry {
	if i := slices.IndexFunc(s.entries, func(e chartEntry) bool { return e.version.Key() == v.Key() }); i >= 0 {
		return &s.entries[i]
	}
	return nil
}

func (s *chartSource) open(ctx context.Context, v matrix.Version) (*releases.Release, error) {
	entry := s.find(v)
	if entry == nil {
		return nil, fmt.Errorf("%s has no release %s", s, v.Text())
	}
	return entry.open(ctx)
}

// record returns the record that the newest final release carries, or nil. Without it, the search only takes longer:
// each release that it tries is held to its own record.
func (s *chartSource) record(ctx context.Context) *record.Record {
	for _, entry := range slices.Backward(s.entries) {
		if !entry.version.IsPrerelease() {
			newest, err := entry.open(ctx)
			if err != nil {
				return nil
			}
			published, _, _ := history.Published(newest)
			return published
		}
	}
	return nil
}
