package installed

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/argocd"
	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// ArgoChart is a source of an Argo CD Application that is a published chart. The cluster keeps neither the chart nor a manifest.
type ArgoChart struct {
	Source    string   // as helm:URL/CHART or oci://HOST/PATH
	Field     []string // the path of its version in the Application
	Owner     string   // what manages the Application itself; may be empty
	Automated bool     // a change is synced without being asked for

	application *application
	source      *argoSource
	version     matrix.Version
}

// application has the fields that are needed of an Argo CD Application.
type application struct {
	Metadata cluster.Metadata
	Spec     struct {
		Destination struct{ Server, Name, Namespace string }
		Source      *argoSource
		Sources     []*argoSource
		SyncPolicy  struct{ Automated *struct{ Enabled *bool } }
	}
	Status struct {
		Resources []struct{ Kind, Namespace, Name string }
		Sync      struct {
			Revision  string
			Revisions []string
		}
	}
}

type argoSource struct {
	RepoURL, Chart, TargetRevision string
	Helm                           struct {
		ReleaseName, Namespace, Values                          string
		ValuesObject                                            json.RawMessage
		ValueFiles                                              []string
		FileParameters                                          []struct{}
		SkipCRDs, SkipSchemaValidation, IgnoreMissingValueFiles bool
		Parameters                                              []struct {
			Name, Value string
			ForceString bool
		}
	}
}

func (r *reader) readApplications(ctx context.Context, resource cluster.Resource) {
	gap := gapOf(resource)
	gap.Essential = true
	list(ctx, r, resource, cluster.Query{PageSize: 50}, gap, func(a *application) {
		r.addApplied(resource, &a.Metadata)
		if to := a.Spec.Destination; to.Name == "in-cluster" || strings.HasPrefix(to.Server, "https://kubernetes.default.svc") {
			r.applications = append(r.applications, a)
		}
	})
}

func (a *application) String() string {
	return "the Argo CD Application " + a.Metadata.Namespace + "/" + a.Metadata.Name
}

// linkApplications tells objects which Application applies them, and lists the Applications' charts.
func (r *reader) linkApplications() {
	slices.SortFunc(r.applications, func(a, b *application) int { return strings.Compare(a.String(), b.String()) })
	owners := map[string]string{} // by path
	for _, a := range r.applications {
		for _, o := range a.Status.Resources {
			owners[path.Join(Scheme, o.Namespace, o.Kind, o.Name)] = a.String()
		}
	}
	for _, a := range r.Applied {
		a.Owner = cmp.Or(a.Owner, owners[a.Path()])
	}
	for _, a := range r.applications {
		m := &a.Metadata
		for _, chart := range a.charts() {
			chart.Owner = cmp.Or(ownerOf(m), owners[path.Join(Scheme, m.Namespace, "Application", m.Name)])
			revision := &cluster.HelmRevision{Namespace: m.Namespace, Name: m.Name, Status: "deployed"}
			r.ArgoCharts = append(r.ArgoCharts, &Release{HelmRevision: revision, Argo: chart})
		}
	}
}

// charts returns the sources that are published charts. sources wins over source.
func (a *application) charts() []*ArgoChart {
	sources, synced := a.Spec.Sources, a.Status.Sync.Revisions
	if len(sources) == 0 {
		sources, synced = []*argoSource{a.Spec.Source}, []string{a.Status.Sync.Revision}
	}
	var charts []*ArgoChart
	for i, s := range sources {
		chart := &ArgoChart{Source: s.address(), Field: []string{"spec", "source", "targetRevision"}, application: a, source: s}
		if chart.Source == "" {
			continue
		}
		if len(a.Spec.Sources) > 0 {
			chart.Field = []string{"spec", "sources", fmt.Sprint(i), "targetRevision"}
		}
		automated := a.Spec.SyncPolicy.Automated
		chart.Automated = automated != nil && (automated.Enabled == nil || *automated.Enabled)
		if chart.version = exactVersion(s.TargetRevision); chart.version.IsZero() && i < len(synced) {
			chart.version = exactVersion(synced[i])
		}
		charts = append(charts, chart)
	}
	return charts
}

// exactVersion returns the zero Version for a range, which 1.2 is too, and for a digest.
func exactVersion(revision string) matrix.Version {
	v, err := matrix.ParseVersion(revision)
	if err != nil || strings.Count(revision, ".") < 2 {
		return matrix.Version{}
	}
	return v
}

// address returns the source's chart as a source of compatctl, or "" if it is no published chart.
func (s *argoSource) address() string {
	if s == nil || s.Chart == "" { // a registry's artifact may as well hold plain manifests
		return ""
	}
	return argocd.ChartSource(s.RepoURL, s.Chart, "")
}

// content returns what the Application says of a release. It lacks the chart, and so the values.
func (c *ArgoChart) content(r *Release) (*Content, error) {
	if c.version.IsZero() {
		return nil, errors.New("neither its targetRevision nor its status names one version of the chart")
	}
	settings := c.source.Helm
	return &Content{
		Release: r, ChartName: path.Base(c.source.Chart), ChartVersion: c.version,
		ReleaseName: cmp.Or(settings.ReleaseName, r.Name), TargetNamespace: cmp.Or(settings.Namespace, c.application.Spec.Destination.Namespace),
	}, nil
}

var errArgoValues = errors.New("some of its values cannot be parsed")

// values merges valueFiles, then values or valuesObject, then parameters. Its errors quote none of them.
func (c *ArgoChart) values(chart *releases.Release) (map[string]any, error) {
	settings := c.source.Helm
	if len(settings.FileParameters) > 0 {
		return nil, errors.New("its fileParameters are not in the cluster")
	}
	var texts [][]byte
	for _, name := range settings.ValueFiles {
		data, isInChart := fileOfChart(chart, name)
		if isElsewhere := strings.ContainsAny(name, "$:*?["); isElsewhere || !isInChart && !settings.IgnoreMissingValueFiles {
			return nil, errors.New("some of its valueFiles are not in the chart")
		}
		texts = append(texts, data)
	}
	inline := []byte(settings.Values)
	if len(settings.ValuesObject) > 0 {
		inline = settings.ValuesObject
	}
	values := map[string]any{}
	for _, text := range append(texts, inline) {
		parsed, err := chartvalues.Parse(text)
		if err != nil {
			return nil, errArgoValues
		}
		values = chartvalues.Merge(values, parsed)
	}
	for _, parameter := range settings.Parameters {
		set, value := chartvalues.Set, parameter.Value
		if parameter.ForceString {
			set = chartvalues.SetString
		}
		if strings.Contains(value, "ARGOCD_") || strings.Contains(value, "$KUBE_") || strings.Contains(value, "${KUBE_") {
			return nil, errors.New("some of its parameters take variables that only Argo CD knows")
		}
		if !strings.HasPrefix(value, "{") { // only a list keeps its commas
			value = strings.ReplaceAll(strings.ReplaceAll(value, `\,`, ","), ",", `\,`)
		}
		if set(values, parameter.Name+"="+value) != nil {
			return nil, errArgoValues
		}
	}
	return values, nil
}

// fileOfChart reads a file by its name in a chart, which in an archive lies in a folder.
func fileOfChart(chart *releases.Release, name string) (data []byte, found bool) {
	name = path.Clean(name)
	for _, f := range chart.Files {
		if _, below, _ := strings.Cut(f.Name, "/"); f.Name == name || below == name {
			data, err := f.Read()
			return data, err == nil
		}
	}
	return nil, false
}
