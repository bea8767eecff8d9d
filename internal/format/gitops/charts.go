package gitops

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/releases"
)

// parallelDownloads is how many charts are fetched at a time.
const parallelDownloads = 6

type download struct {
	release *releases.Release
	err     error
}

// Chart is a chart that a declaration installs.
type Chart struct {
	Source string // a remote source, or else
	Folder string // a folder or an archive of this repository
	Shown  string // for messages
	Values helm.UserValues

	VersionAt artifact.Location // where the version of a remote chart is asked for
}

// Download fetches remote charts side by side, for Render to find.
func (r *Repository) Download(sources []string) {
	sources = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(sources))), func(source string) bool {
		_, known := r.downloads[source]
		return known || source == ""
	})
	results := make([]download, len(sources))
	var group errgroup.Group
	group.SetLimit(parallelDownloads)
	for i, source := range sources {
		group.Go(func() error {
			results[i].release, results[i].err = r.Load().Open(r.ctx, source)
			return nil
		})
	}
	_ = group.Wait() // each error is kept with its source
	for i, source := range sources {
		r.downloads[source] = results[i]
	}
}

// OpenChart returns a chart's files, or lists it as not checked and returns nil.
func (r *Repository) OpenChart(u *artifact.Unit, at artifact.Location, chart Chart) *releases.Release {
	if chart.Source == "" && r.IsFolder(chart.Folder) {
		return r.Source(chart.Folder)
	}
	source := chart.Source + chart.Folder
	r.Download([]string{source})
	err := r.downloads[source].err
	if err != nil {
		NotRead(u, at, chart.Shown, kustomize.WhyUnread(err))
	}
	if model, is := u.Model.(*Model); is && errors.Is(err, fetch.ErrNotFound) {
		model.MissingCharts = append(model.MissingCharts, chart)
	}
	return r.downloads[source].release
}

// Render adds a chart to a unit as its part, and returns that. If it cannot, it lists the chart as not checked and returns nil.
func (r *Repository) Render(u *artifact.Unit, at artifact.Location, chart Chart, source *releases.Release) *artifact.Unit {
	chart.Values.Complete = !chart.Values.Incomplete
	part, err := helm.Render(r.ctx, r.Load(), source, chart.Values)
	if err != nil {
		r.FailAtLimit(err)
		NotRead(u, at, chart.Shown, kustomize.WhyUnread(err))
		return nil
	}
	if chart.Source == "" {
		r.charts = append(r.charts, chart.Folder)
	}
	part.Name = u.Name + "/" + part.Name // one chart may be installed many times
	part.Host = r.Host
	if model, is := u.Model.(*Model); is && model.Declaration != nil {
		part.DeclaredBy = Describe(model.Declaration)
	}
	for _, v := range part.Variants {
		if v.Label == helm.TestLabel { // nobody runs the tests
			v.Documents = nil
		}
	}
	u.Parts = append(u.Parts, part)
	return part
}

// IsInstalledChart reports whether a file belongs to a chart of this repository that has been rendered.
func (r *Repository) IsInstalledChart(path string) bool {
	return slices.ContainsFunc(r.charts, func(folder string) bool { return sourcename.Contains(folder, path) })
}

// HasWholeStandIn reports whether some value is nothing but a stand-in. It may then be a number, a switch or a list,
// on which the templates would take another way.
func HasWholeStandIn(d *artifact.Document, n *yamldoc.Node) bool {
	if n == nil {
		return false
	}
	if n.Kind == yamldoc.Scalar {
		return d.HasDummyValue(n) && (n.Text() == "" || n.Value == subst.StandIn || strings.HasPrefix(n.Value, "ENC["))
	}
	for child := range n.Children() {
		if HasWholeStandIn(d, child) {
			return true
		}
	}
	return false
}

// ServedAPIs returns what a cluster with these objects must serve: their own kinds, and those that their CRDs define.
func ServedAPIs(objects []*artifact.Object) []string {
	var apis []string
	for _, o := range objects {
		spec := o.Node.Get("spec")
		if o.Kind == "CustomResourceDefinition" {
			for _, version := range spec.Get("versions").Items() {
				groupVersion := spec.Text("group") + "/" + version.Text("name")
				apis = append(apis, groupVersion, groupVersion+"/"+spec.Text("names", "kind"))
			}
		} else if group, _, _ := strings.Cut(o.APIVersion, "/"); strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") {
			apis = append(apis, o.APIVersion, o.APIVersion+"/"+o.Kind)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(apis)))
}
