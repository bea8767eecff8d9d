package installed

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rules/live"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Judge judges the parts of an inventory. It is safe for concurrent use.
type Judge struct {
	*Inventory

	// request has the policy, the opener, more CRDs, and the versions that must work.
	request    engine.Request
	customAPIs []string // as GROUP/VERSION/KIND
	store      *clusterctl.Store
}

// NewJudge returns a judge that makes its requests like the given one, which needs an Opener and no sources.
func NewJudge(inventory *Inventory, request engine.Request) *Judge {
	return &Judge{
		Inventory: inventory, request: request, customAPIs: inventory.CustomAPIs(),
		store: clusterctl.NewStore(fetch.New(fetch.Options{Progress: request.Opener.Progress})),
	}
}

// For returns the judge with other versions that must work.
func (j *Judge) For(clients ...matrix.Requirement) *Judge {
	other := *j
	other.request.Clients, other.request.Origins = clients, nil
	return &other
}

// Serving returns the judge for a cluster with other custom APIs, as in [Inventory.CustomAPIs].
func (j *Judge) Serving(customAPIs []string) *Judge {
	other := *j
	other.customAPIs = customAPIs
	return &other
}

// capabilities returns the custom APIs as a chart's .Capabilities.APIVersions has them.
func (j *Judge) capabilities() []string {
	all := slices.Clone(j.customAPIs)
	for _, api := range j.customAPIs {
		all = append(all, path.Dir(api))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Objects judges objects as they were last applied.
func (j *Judge) Objects(ctx context.Context, objects []*Applied) (*result.Report, error) {
	var files []*artifact.File
	facts := &live.Facts{}
	for _, a := range objects {
		if a.Manifest == "" {
			facts.Applied = append(facts.Applied, live.API{Path: a.Path(), APIVersion: a.APIVersion, Kind: a.Resource.Kind})
		} else {
			files = append(files, &artifact.File{Path: a.Path(), Source: a.Manifest, Installer: manifest.Kubectl})
		}
	}
	if err := parse(ctx, files); err != nil {
		return nil, err
	}
	return j.files(ctx, Scheme, files, facts)
}

// StoredVersions judges the versions in which the CRDs may hold objects.
func (j *Judge) StoredVersions(ctx context.Context) (*result.Report, error) {
	facts := &live.Facts{}
	for _, crd := range j.CRDs {
		for _, version := range crd.Stored {
			facts.Stored = append(facts.Stored, live.API{Path: crd.Path(), APIVersion: crd.Group + "/" + version, Kind: crd.Kind})
		}
	}
	return j.files(ctx, Scheme, nil, facts)
}

// NotServedRule is the rule whose findings in a stored manifest stop the next helm upgrade.
const NotServedRule = "api-not-served"

// Stored judges a manifest that Helm has stored for a release, or would store.
func (j *Judge) Stored(ctx context.Context, c *Content) (*result.Report, error) {
	folder := path.Join(c.Path(), "stored")
	files, err := filesOf(ctx, folder, c.Manifest)
	if err != nil {
		return nil, err
	}
	report, err := j.files(ctx, folder, files)
	if err != nil {
		return nil, err
	}
	for i, f := range report.Findings {
		if f.Rule == NotServedRule && f.Certain {
			report.Findings[i].Detail = "The object is in the manifest that Helm stored. Once the API is gone, helm upgrade and helm uninstall fail for the release."
			report.Findings[i].Fix = `upgrade the release first, as "compatctl plan" shows; afterwards only the plugin mapkubeapis helps`
		}
	}
	return report, nil
}

// Objects returns the objects of the release's manifest.
func (c *Content) Objects(ctx context.Context) ([]*artifact.Object, error) {
	files, err := filesOf(ctx, c.Path(), c.Manifest)
	var objects []*artifact.Object
	for _, f := range files {
		objects = append(objects, f.Documents[0].Objects...)
	}
	return objects, err
}

// filesOf returns each document of a manifest as a file that is named after its object.
func filesOf(ctx context.Context, folder, text string) ([]*artifact.File, error) {
	var files []*artifact.File
	for _, d := range (&artifact.File{Source: text}).Split(srcmap.Verbatim(text)) {
		files = append(files, &artifact.File{Path: folder, Source: d.Mapped.String, Installer: helm.Client})
	}
	if err := parse(ctx, files); err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(f *artifact.File) bool { return f.Documents[0].IsEmpty() })
	for i, f := range files {
		f.Path = path.Join(folder, fmt.Sprint("document-", i+1))
		if objects := f.Documents[0].Objects; len(objects) > 0 {
			f.Path = path.Join(folder, objects[0].Kind, objects[0].Name)
		}
	}
	return files, nil
}

// parse gives documents to files that hold a cluster's values.
func parse(ctx context.Context, files []*artifact.File) error {
	var documents []*artifact.Document
	for _, f := range files {
		f.Verbatim, f.HidesValues = true, true
		f.Documents = f.Split(srcmap.Verbatim(f.Source))
		documents = append(documents, f.Documents...)
	}
	return new(artifact.Loader).ParseDocuments(ctx, documents, artifact.StandInSearch{})
}

// files judges parsed files as one unit.
func (j *Judge) files(ctx context.Context, name string, files []*artifact.File, settings ...any) (*result.Report, error) {
	unit := &artifact.Unit{Path: name, Clients: []string{kube.Client}, Files: files}
	var kinds []string
	for _, f := range files {
		f.Unit, f.Name = unit, path.Base(f.Path)
		for _, d := range f.Documents {
			for _, o := range d.Objects {
				group, _, _ := strings.Cut(o.APIVersion, "/")
				kinds = append(kinds, group+"/"+o.Kind)
			}
		}
	}
	unit.AddVariant(&artifact.Variant{}, files...)
	request := j.request
	request.Units, request.Settings = []*artifact.Unit{unit}, settings
	request.CRDs = j.crdsWhere(func(key string, _ *CRD) bool { return slices.Contains(kinds, key) })
	report, err := engine.Evaluate(ctx, request)
	if err != nil {
		return nil, err
	}
	for i := range report.Findings { // nobody has these texts, so a line in them is of no use
		f := &report.Findings[i]
		f.Line, f.Column, f.EndLine, f.EndColumn = 0, 0, 0, 0
		f.Excerpt = result.Excerpt{}
	}
	return report, nil
}

// crdsWhere returns the request's own CRDs, and those of the cluster that are wanted. Parsing all would take too long.
func (j *Judge) crdsWhere(wanted func(groupAndKind string, crd *CRD) bool) []*releases.Release {
	source := &releases.Release{Source: Scheme}
	for _, crd := range j.CRDs {
		if wanted(crd.Group+"/"+crd.Kind, crd) {
			source.Files = append(source.Files, releases.NewFile(crd.Path(), crd.Name+".json", crd.manifest))
		}
	}
	if len(source.Files) == 0 {
		return j.request.CRDs
	}
	return append(slices.Clone(j.request.CRDs), source)
}

// Chart judges a helm upgrade or a sync of a release to its Chart, with the values that it has. previous is the chart that
// is replaced, or nil if the chart stays.
func (j *Judge) Chart(ctx context.Context, c *Content, previous *releases.Release) (*engine.Run, *result.Report, error) {
	request := j.request
	request.Sources, request.Previous = []*releases.Release{c.Chart}, previous
	user := helm.UserValues{Values: c.Values, Complete: true, Name: c.ReleaseName, Namespace: c.TargetNamespace, APIVersions: j.capabilities()}
	kinds := kindsIn(c.Manifest)
	if c.Argo == nil {
		user.Upgrade, user.SkipsCRDs = true, true
		user.Revision = c.Last().Revision + 1
	} else {
		user.NotStored = true
		user.SkipsCRDs = c.Argo.source.Helm.SkipCRDs
		user.SkipsSchema = c.Argo.source.Helm.SkipSchemaValidation
		for _, o := range c.Argo.application.Status.Resources {
			kinds[o.Kind] = true
		}
	}
	request.Settings = []any{user}
	request.CRDs = j.crdsWhere(func(_ string, crd *CRD) bool { return kinds[crd.Kind] })
	run, err := engine.Load(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	if len(run.Set.Units) == 0 || run.Set.Units[0].Format != (helm.Format{}) {
		return nil, nil, errors.New("the files are not a chart")
	}
	report, err := run.Judge()
	if err != nil {
		return nil, nil, err
	}
	report.Findings = slices.DeleteFunc(report.Findings, func(f result.Finding) bool {
		return user.SkipsCRDs && strings.Contains(f.File, "/crds/") && !strings.Contains(f.File, "/templates/")
	})
	for i := range report.Findings {
		report.Findings[i].Excerpt = result.Excerpt{}
	}
	if c.LacksSubcharts {
		j.allowForSubcharts(c, report)
	}
	return run, report, nil
}

// kindsIn returns the kinds of a manifest's objects, without parsing it.
func kindsIn(manifest string) map[string]bool {
	kinds := map[string]bool{}
	for line := range strings.Lines(manifest) {
		if kind, found := strings.CutPrefix(line, "kind:"); found {
			kinds[strings.Trim(kind, " \"'\r\n")] = true
		}
	}
	return kinds
}

// The parts of a release that a report may list as not checked.
const (
	ChartRendering    = "what its chart would render"
	SubchartRendering = "what its subcharts would render"
)

// allowForSubcharts takes out the faults of a stored chart that its missing subcharts may cause. The whole chart
// did render for this cluster, so a fault that holds for the cluster's own version is one of those.
func (j *Judge) allowForSubcharts(c *Content, report *result.Report) {
	what := SubchartRendering
	report.Findings = slices.DeleteFunc(report.Findings, func(f result.Finding) bool {
		suspect := f.Severity == result.Error && f.Rule != NotServedRule && (f.Client == "" || f.Client == kube.Client && Affects(f, j.Kubernetes))
		if suspect {
			what = ChartRendering
			report.Clients = nil // the fault has left no compatible version
		}
		return suspect
	})
	report.NotChecked = append(report.NotChecked, result.Unchecked{File: c.Path(), What: what, Reason: "Helm stores a chart without its subcharts"})
}

// Affects reports whether a finding about a client holds for a version of it.
func Affects(f result.Finding, v matrix.Version) bool {
	affected, err := matrix.ParseSet(f.Affects)
	return err == nil && !v.IsZero() && affected.Contains(v)
}
