package kustomize

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// chartOutput is an entry of helmCharts, or other documents that stand in the place of a resource.
type chartOutput struct {
	folder    string // the chart, if it lies in the tree
	documents []*artifact.Document
}

// followChart finds the files of an entry of helmCharts.
func (b *Build) followChart(k *kustomization, s *step) {
	b.Flags = append(b.Flags, Flag{s.at(), EnableHelm, s.field + " runs Helm"})
	name, version, repository := text(s.value, "name"), text(s.value, "version"), text(s.value, "repo")
	if s.field != "helmCharts" {
		b.leaveOut(s, "the chart "+text(s.value, "chartName"), "only helmCharts is rendered, and not its older form")
		return
	}
	if strings.HasPrefix(repository, "oci://") {
		b.use(s.at(), "charts.oci", "cannot pull a chart from a registry")
	}
	home := "charts"
	if i := slices.IndexFunc(k.steps, func(other *step) bool { return other.field == "helmGlobals" }); i >= 0 {
		home = cmp.Or(text(k.steps[i].value, "chartHome"), home)
	}
	s.chart = &chartOutput{}
	for _, candidate := range []string{path.Join(home, name+"-"+version, name), path.Join(home, name)} {
		isPulledAnyway := version != "" && repository != "" && candidate == path.Join(home, name)
		if folder := b.tree.Join(k.folder, candidate); s.chart.folder == "" && !isPulledAnyway && b.tree.IsFolder(folder) {
			s.chart.folder = folder
		}
	}
	if s.chart.folder == "" && repository == "" {
		b.refuse(s, "the chart "+artifact.Shorten(name)+" is not in "+artifact.Shorten(home)+", and has no repo")
	}
	for _, file := range append([]any{lookUp(s.value, "valuesFile")}, list(s.value, "additionalValuesFiles")...) {
		if text(file) != "" {
			b.followFile(k, s, text(file))
		}
	}
}

// ChartFolders returns the charts of the tree that the build renders.
func (b *Build) ChartFolders() []string {
	var folders []string
	for _, s := range b.allSteps() {
		if s.chart != nil && s.chart.folder != "" {
			folders = append(folders, s.chart.folder)
		}
	}
	return folders
}

// renderChart makes an entry of helmCharts a resource with the chart's objects. The chart is a part of the unit, for
// the rules about charts. Its objects are judged only as they come out of the build.
func (b *Build) renderChart(k *kustomization, s *step, number int) {
	name, version, repository := text(s.value, "name"), text(s.value, "version"), text(s.value, "repo")
	what := strings.TrimSpace("the chart " + name + " " + version)
	var source *releases.Release
	var err error
	switch remote := sourcename.OfChart(repository, name, version); {
	case s.chart.folder != "":
		source = b.tree.Source(s.chart.folder)
	case remote == "":
		b.leaveOut(s, what, "its repo is not a URL")
		return
	default:
		what += " from " + sourcename.ShowURL(repository)
		source, err = b.tree.load.Open(b.tree.ctx, remote)
	}
	var part *artifact.Unit
	if err == nil {
		part, err = helm.Render(b.tree.ctx, b.tree.load, source, b.chartValues(k, s))
		b.tree.FailAtLimit(err)
	}
	if err != nil {
		b.leaveOut(s, what, WhyUnread(err))
		return
	}
	b.charts = append(b.charts, part)
	// Without kubeVersion, helm template assumes a Kubernetes of its own age.
	server, _ := matrix.ParseVersion(text(s.value, "kubeVersion")) // Helm refuses one that is no version
	if variant := b.tree.newestVariant(part, server); variant != nil {
		s.chart.documents = slices.Clone(variant.Documents)
		b.isApproximate = b.isApproximate || variant.Use != artifact.Required
	}
	s.unread = part.IsIncomplete()
	for _, v := range part.Variants {
		v.Documents = slices.DeleteFunc(slices.Clone(v.Documents), func(d *artifact.Document) bool { return d.Fault == nil })
	}
	b.provide(k, s, number, b.stream(s))
}

// stream returns the text of a step's documents that are objects. The others have rules of their own.
func (b *Build) stream(s *step) string {
	s.chart.documents = slices.DeleteFunc(s.chart.documents, func(d *artifact.Document) bool { return len(d.Objects) == 0 })
	var text strings.Builder
	for _, d := range s.chart.documents {
		// Helm and the API server take a repeated key, so the library must not see it.
		encoded, _ := json.Marshal(Value(d.Root)) // what Value returns can be marshalled
		text.Write(encoded)
		text.WriteString("\n---\n")
		b.noteGuarded(d)
	}
	return text.String()
}

// newestVariant returns what a chart installs for a version of Kubernetes, or for the newest that is asked for or known.
func (t *Tree) newestVariant(chart *artifact.Unit, server matrix.Version) *artifact.Variant {
	newest := func(name string) matrix.Version {
		client := t.load.Set.Client(name)
		if asked := t.load.Asked[name]; len(asked) > 0 {
			return client.JudgedAs(slices.MaxFunc(asked, matrix.Version.Compare))
		}
		return client.Newest()
	}
	server = cmp.Or(server, newest(kube.Client))
	var found *artifact.Variant
	for _, v := range chart.Variants {
		fits := v.VersionsOf(kube.Client).Contains(server) && v.VersionsOf(helm.Client).Contains(newest(helm.Client))
		if v.Label == "" && (found == nil || fits && v.Use <= found.Use) {
			found = v
		}
	}
	return found
}

// chartValues merges an entry's values as kustomize does: valuesFile, then valuesInline, then additionalValuesFiles.
func (b *Build) chartValues(k *kustomization, s *step) helm.UserValues {
	user := helm.UserValues{
		Name: text(s.value, "releaseName"), Namespace: text(s.value, "namespace"), Complete: true, NotStored: true,
		SkipsCRDs: lookUp(s.value, "includeCRDs") != true, SkipsHooks: lookUp(s.value, "skipHooks") == true,
	}
	for _, other := range k.steps {
		if other.field == "namespace" {
			user.Namespace = cmp.Or(user.Namespace, text(other.value))
		}
	}
	for _, api := range list(s.value, "apiVersions") {
		user.APIVersions = append(user.APIVersions, text(api))
	}
	var layers []map[string]any
	for _, f := range s.files {
		values, err := chartvalues.Parse([]byte(f.Source))
		if documents := b.tree.Documents(f); len(documents) > 0 && documents[0].Fault != nil {
			b.fault(yamlFault(documents[0]))
		} else if err != nil {
			b.fault(f.At(0, 0), err.Error())
		}
		layers = append(layers, values)
	}
	if text(s.value, "valuesFile") == "" {
		layers = slices.Insert(layers, 0, nil)
	}
	inline := ChartValues(get(s.node, "valuesInline"))
	switch mode := text(s.value, "valuesMerge"); {
	case len(inline) == 0:
	case mode == "replace":
		layers[0] = inline
	case mode == "merge": // the chart's own defaults would win too, which is not imitated
		layers[0] = chartvalues.Merge(inline, layers[0])
		user.Incomplete = true
		user.Complete = false
	default:
		layers[0] = chartvalues.Merge(layers[0], inline)
	}
	for _, layer := range layers {
		user.Values = chartvalues.Merge(user.Values, layer)
	}
	return user
}

// ChartValues returns a mapping as Helm reads it from a values file, where every number is a float.
func ChartValues(n *yamldoc.Node) map[string]any {
	encoded, _ := json.Marshal(Value(n)) // what Value returns can be marshalled
	var values map[string]any
	_ = json.Unmarshal(encoded, &values) // what is no mapping has no values
	return values
}

// PlanOver plans a build that applies edits to documents, as a post-renderer does to a chart's.
func (t *Tree) PlanOver(documents []*artifact.Document, options Options) *Build {
	b := t.plan(filepath.Dir(options.At.Path), nil, options)
	s := &step{isItem: true, document: options.Edits[0].Document, node: options.Edits[0].Node, chart: &chartOutput{documents: slices.Clone(documents)}}
	b.provide(b.top, s, 0, b.stream(s))
	b.top.steps = slices.Insert(b.top.steps, 0, s)
	return b
}
