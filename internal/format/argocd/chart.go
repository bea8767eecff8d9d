package argocd

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/gitops"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/releases"
)

// render gives a unit the chart of a source, as helm template renders it.
func (s *source) render(u *artifact.Unit) {
	at := s.application.Document.At(s.node)
	chart := gitops.Chart{Source: s.chart, Folder: s.folder, Shown: s.shown}
	chart.VersionAt = s.application.Document.At(cmp.Or(s.node.Get("targetRevision"), s.node))
	files := s.OpenChart(u, at, chart)
	if files == nil {
		return
	}
	chart.Values = s.values(u, files)
	if part := s.Render(u, at, chart, files); part != nil {
		part.Clients = append([]string{Client}, part.Clients...) // Helm only renders, and Argo CD applies
	}
}

// values merges valueFiles, then values or valuesObject, then parameters.
func (s *source) values(u *artifact.Unit, chart *releases.Release) helm.UserValues {
	o, settings := s.application, s.node.Get("helm")
	user := helm.UserValues{
		Name: cmp.Or(settings.Text("releaseName"), o.Name), Namespace: cmp.Or(settings.Text("namespace"), o.Node.Text("spec", "destination", "namespace")),
		NotStored: true, SkipsCRDs: settings.Get("skipCrds").IsTrue(), SkipsSchema: settings.Get("skipSchemaValidation").IsTrue(),
		APIVersions: gitops.ServedAPIs(s.objects), Values: map[string]any{},
		Incomplete: s.hasOverrides() || gitops.HasWholeStandIn(o.Document, settings),
	}
	for _, api := range settings.Get("apiVersions").Items() {
		user.APIVersions = append(user.APIVersions, api.Text())
	}
	merge := func(data []byte, at *yamldoc.Node, where string) {
		values, err := chartvalues.Parse(data)
		if err != nil {
			user.Incomplete = true
			gitops.NotRead(u, o.Document.At(at), "the values of "+gitops.Describe(o)+" in "+where, err.Error())
		}
		user.Values = chartvalues.Merge(user.Values, values)
	}
	for _, name := range settings.Get("valueFiles").Items() {
		data, isKnown := s.valuesFile(u, chart, name)
		user.Incomplete = user.Incomplete || !isKnown
		merge(data, name, o.Document.Show(name))
	}
	if inline := settings.Get("valuesObject"); inline.Len() > 0 {
		user.Values = chartvalues.Merge(user.Values, kustomize.ChartValues(inline))
	} else {
		merge([]byte(settings.Text("values")), settings.Get("values"), "helm.values")
	}
	for _, parameter := range settings.Get("parameters").Items() {
		set := chartvalues.Set
		if parameter.Get("forceString").IsTrue() {
			set = chartvalues.SetString
		}
		value, _ := s.withEnvironment(parameter.Text("value")).(string)
		if !strings.HasPrefix(value, "{") { // only a list keeps its commas
			value = strings.ReplaceAll(strings.ReplaceAll(value, `\,`, ","), ",", `\,`)
		}
		err := set(user.Values, parameter.Text("name")+"="+value)
		user.Incomplete = user.Incomplete || err != nil || value == subst.StandIn
	}
	for _, parameter := range settings.Get("fileParameters").Items() {
		err := chartvalues.SetString(user.Values, parameter.Text("name")+"="+subst.StandIn)
		user.Incomplete = user.Incomplete || err != nil
	}
	return user
}

// valuesPath returns the path in this repository that an item of valueFiles names. isLocal is false if it lies elsewhere.
func (s *source) valuesPath(name string) (file string, isLocal bool) {
	name, _ = s.withEnvironment(name).(string)
	root, folder := s.root, s.folder
	if ref, rest, _ := strings.Cut(name, "/"); strings.HasPrefix(ref, "$") {
		sources := s.sourcesOf(s.application)
		i := slices.IndexFunc(sources, func(other *source) bool { return "$"+other.node.Text("ref") == ref })
		if i < 0 {
			return "", false
		}
		root, folder, name = sources[i].root, sources[i].root, rest
	} else if strings.HasPrefix(name, "/") {
		folder = root
	}
	if root == "" || strings.Contains(name, "://") || strings.ContainsAny(name, "*?[") || strings.Contains(name, subst.StandIn) {
		return "", false
	}
	if file = s.Join(folder, name); !sourcename.Contains(root, file) || !s.IsFile(file) {
		return "", true
	}
	return file, true
}

// valuesFile reads an item of valueFiles. If it cannot, it says so.
func (s *source) valuesFile(u *artifact.Unit, chart *releases.Release, name *yamldoc.Node) (data []byte, isKnown bool) {
	o := s.application
	file, isLocal := s.valuesPath(name.Text())
	if file != "" {
		if !s.InChart(file) {
			s.Claim(u, []*artifact.File{s.File(file)})
		}
		return s.Bytes(file), !strings.Contains(s.File(file).Source, "ENC[")
	}
	for _, f := range chart.Files {
		if _, below, _ := strings.Cut(f.Name, "/"); s.chart != "" && (f.Name == path.Clean(name.Text()) || below == path.Clean(name.Text())) {
			data, err := f.Read()
			return data, err == nil
		}
	}
	switch {
	case isLocal && s.node.Get("helm", "ignoreMissingValueFiles").IsTrue():
		return nil, true
	case isLocal:
		isSame := s.Is(s.node.Text("repoURL"), o.At().InSource().Path) == gitops.Same
		u.Model.(*gitops.Model).MissingPath = &gitops.MissingPath{At: o.Document.At(name), Path: o.Document.Show(name), Certain: isSame}
	default:
		gitops.NotRead(u, o.Document.At(name), "the values in "+sourcename.ShowURL(o.Document.Show(name)),
			"they are not in this repository, so what the chart gives without them can only warn")
	}
	return nil, false
}
