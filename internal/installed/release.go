package installed

import (
	"context"
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Release is the revision of a Helm release from which the next upgrade starts. It stays compressed until it is opened.
type Release struct {
	*cluster.HelmRevision

	InConfigMap bool         // Helm finds it only with HELM_DRIVER=configmap
	Flux        *FluxRelease // nil unless Flux manages it
	Argo        *ArgoChart   // set for one of Inventory.ArgoCharts, which has the namespace and name of its Application
}

func (r *Release) String() string { return r.Namespace + "/" + r.Name }

// Path starts the path of each finding about the release.
func (r *Release) Path() string {
	if r.Argo != nil {
		return path.Join(Scheme, r.Namespace, "Application", r.Name)
	}
	return path.Join(Scheme, r.Namespace, "helm", r.Name)
}

// Title names the release within a sentence. For Argo CD, that is the Owner of its objects.
func (r *Release) Title() string {
	if r.Argo != nil {
		return r.Argo.application.String()
	}
	return "the Helm release " + r.String()
}

// readReleases reads the releases that Helm keeps in Secrets or in ConfigMaps.
func (r *reader) readReleases(ctx context.Context, storage cluster.Resource) {
	r.attempt(storage, Gap{What: "the Helm releases in " + storage.Kind + "s", Essential: true}, func(namespace string) error {
		found, err := r.live.HelmReleases(ctx, storage, namespace, "")
		r.lock.Lock()
		defer r.lock.Unlock()
		for _, revision := range found {
			r.Releases = append(r.Releases, &Release{HelmRevision: revision, InConfigMap: storage.Kind == cluster.ConfigMaps.Kind})
		}
		return err
	})
}

// Content is what a release holds. Its values and its manifest may be credentials.
type Content struct {
	*Release

	ChartName       string
	ChartVersion    matrix.Version // zero if it is no version
	Chart           *releases.Release
	LacksSubcharts  bool // Helm stores a chart without them
	ReleaseName     string
	TargetNamespace string
	Values          map[string]any // those that the user gave
	Manifest        string
}

// SetChart puts a whole chart, as it was published, in place of the release's own.
func (c *Content) SetChart(chart *releases.Release) (err error) {
	c.Chart, c.LacksSubcharts = chart, false
	if c.Argo != nil {
		c.Values, err = c.Argo.values(chart)
	}
	return err
}

// Open decodes the release. One of Argo CD then needs [Content.SetChart].
func (r *Release) Open() (*Content, error) {
	if r.Argo != nil {
		return r.Argo.content(r)
	}
	stored, err := r.Decode()
	if err != nil {
		return nil, err
	}
	c := &Content{Release: r, ReleaseName: r.Name, TargetNamespace: stored.Namespace, Values: stored.Config, Manifest: stored.Manifest}
	metadata := stored.Chart.Metadata
	c.ChartName, _ = metadata["name"].(string)
	version, _ := metadata["version"].(string)
	c.ChartVersion, _ = matrix.ParseVersion(version)
	dependencies, _ := metadata["dependencies"].([]any)
	c.LacksSubcharts = len(dependencies) > 0 || strings.Contains(c.Manifest, "# Source: "+c.ChartName+"/charts/")
	c.Chart = chartOf(stored, path.Join(r.Path(), "chart"))
	return c, nil
}

// chartOf returns the files of the stored chart, as those of a chart without dependencies.
func chartOf(s *cluster.HelmRelease, folder string) *releases.Release {
	files := map[string][]byte{}
	for _, f := range slices.Concat(s.Chart.Files, s.Chart.Templates) {
		if fs.ValidPath(f.Name) && !strings.HasPrefix(f.Name, "charts/") {
			files[f.Name] = f.Data
		}
	}
	delete(files, "requirements.yaml")
	delete(files, "requirements.lock")
	delete(files, ".helmignore") // it has been applied
	delete(s.Chart.Metadata, "dependencies")
	files["Chart.yaml"], _ = json.MarshalIndent(s.Chart.Metadata, "", " ") // it was JSON
	if len(s.Chart.Values) > 0 {
		files["values.yaml"] = s.Chart.Values
	}
	if len(s.Chart.Schema) > 0 {
		files["values.schema.json"] = s.Chart.Schema
	}
	chart := &releases.Release{Source: folder}
	for name, data := range files {
		chart.Files = append(chart.Files, releases.NewFile(path.Join(folder, name), name, data))
	}
	slices.SortFunc(chart.Files, func(a, b releases.File) int { return strings.Compare(a.Name, b.Name) })
	return chart
}
