package argocd

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/gitops"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// source is one source of an Application. It has a folder, a chart, or a reason why it has neither.
type source struct {
	*repository

	application *artifact.Object
	node        *yamldoc.Node
	shown       string

	root, folder string // in this repository
	chart        string // a remote source
	whyUnread    string
	missing      *gitops.MissingPath
}

// sourcesOf returns the sources of an Application. sources wins over source.
func (r *repository) sourcesOf(o *artifact.Object) []*source {
	spec := o.Node.Get("spec")
	nodes := spec.Get("sources").Items()
	if only := cmp.Or(spec.Get("source"), spec.Get("sourceHydrator", "drySource")); len(nodes) == 0 && only != nil {
		nodes = []*yamldoc.Node{only}
	}
	var sources []*source
	for _, n := range nodes {
		s := &source{repository: r, application: o, node: n}
		s.locate()
		sources = append(sources, s)
	}
	return sources
}

func (s *source) show(key string) string { return s.application.Document.Show(s.node.Get(key)) }

// fixedRevision matches a tag that is a version, and a commit. Any other revision is taken for the branch that is checked out.
var fixedRevision = regexp.MustCompile(`^(refs/tags/.*|(.*[-/])?v?\d+\.\d+\.\d+[-+.\w]*|[0-9a-f]{7,40})$`)

func (s *source) locate() {
	url, path, revision := s.node.Text("repoURL"), s.node.Text("path"), s.node.Text("targetRevision")
	s.shown = "the path " + cmp.Or(s.show("path"), ".") + " of " + sourcename.ShowURL(s.show("repoURL"))
	isChart := s.node.Text("chart") != "" || strings.HasPrefix(url, "oci://")
	if isChart {
		s.shown = "the chart " + strings.TrimSpace(s.show("chart")+" "+s.show("targetRevision")) + " from " + sourcename.ShowURL(s.show("repoURL"))
	}
	for _, key := range []string{"repoURL", "path", "chart", "targetRevision"} {
		if n := s.node.Get(key); s.application.Document.HasDummyValue(n) || strings.Contains(n.Text(), "${") || strings.Contains(n.Text(), "{{") {
			s.whyUnread = "it depends on a value that is not known"
			return
		}
	}
	if isChart {
		s.locateChart(url, revision)
		return
	}
	file := filepath.Clean(s.application.At().InSource().Path)
	match := s.Is(url, file)
	root, exists := s.RootOf(file, path)
	if match == gitops.Same && fixedRevision.MatchString(revision) {
		var err error
		if root, err = s.AtRevision(revision); err != nil {
			s.whyUnread = kustomize.WhyUnread(err)
			return
		}
		exists = s.IsFolder(s.Join(root, path))
	}
	switch {
	case match == gitops.Other:
		s.whyUnread = "the source is not this repository"
	case exists && (match == gitops.Same || !gitops.IsTop(path) || s.node.Get("ref") != nil):
		s.root, s.folder = root, s.Join(root, path)
	case match == gitops.Same: // another branch may have the path
		isDefault := slices.Contains([]string{"", "HEAD", "main", "master"}, revision) || fixedRevision.MatchString(revision)
		s.missing = &gitops.MissingPath{At: s.application.Document.At(s.node.Get("path")), Path: s.show("path"), Certain: isDefault}
	default:
		s.whyUnread = "nothing shows that the source is this repository"
	}
}

// ChartSource returns the source for an Application's repoURL, chart and targetRevision, or "" as sourcename.OfChart does.
func ChartSource(url, chart, revision string) string {
	switch {
	case strings.HasPrefix(url, "oci://"): // the URL names the artifact itself
		chart = ""
	case !strings.Contains(url, "://"):
		url = "oci://" + url
	}
	return sourcename.OfChart(url, chart, revision)
}

func (s *source) locateChart(url, revision string) {
	s.chart = ChartSource(url, s.node.Text("chart"), revision)
	if s.chart == "" {
		s.whyUnread = "its URL is neither http, https nor a registry's"
	}
}

// tool is what makes objects of a source.
type tool uint8

const (
	directoryTool tool = iota
	kustomizeTool
	helmTool
	pluginTool
)

// tool goes by what the source says, and else by its files.
func (s *source) tool() tool {
	switch {
	case s.node.Get("plugin") != nil:
		return pluginTool
	case s.chart != "" || s.node.Get("helm").Len() > 0:
		return helmTool
	case s.node.Get("kustomize").Len() > 0:
		return kustomizeTool
	case s.node.Get("directory").Len() > 0 && (s.node.Get("directory", "recurse").IsTrue() || s.node.Get("directory").Len() > 1 || s.node.Get("directory", "recurse") == nil):
		return directoryTool
	case len(s.KustomizationsIn(s.folder)) > 0:
		return kustomizeTool
	case s.IsFile(filepath.Join(s.folder, "Chart.yaml")):
		return helmTool
	}
	return directoryTool
}

// apply gives a unit the objects of the source.
func (s *source) apply(u *artifact.Unit, model *gitops.Model) {
	at := s.application.Document.At(s.node)
	switch {
	case s.missing != nil:
		model.MissingPath = s.missing
		u.Failed = true
		return
	case s.node.Get("plugin") != nil:
		gitops.NotRead(u, at, s.shown, "a plugin builds it, and compatctl runs no plugins")
		return
	case s.whyUnread != "":
		gitops.NotRead(u, at, s.shown, s.whyUnread)
		return
	}
	if s.hasOverrides() {
		gitops.NotRead(u, at, "the .argocd-source files in "+s.shown, "the parameters that they override are not applied")
	}
	switch s.tool() {
	case helmTool:
		s.render(u)
	case kustomizeTool:
		b := s.plan()
		output := b.Output()
		b.AddTo(u, output)
		s.Parse(output, b.Text(output))
		u.AddVariant(&artifact.Variant{Use: b.Use()}, output)
		model.Build = b
		s.applied = append(append(s.applied, b.Folder), b.Bases()...)
	case directoryTool, pluginTool:
		s.applyDirectory(u)
	}
}

// hasOverrides reports whether the folder has a file that changes the source's parameters.
func (s *source) hasOverrides() bool {
	return s.folder != "" && slices.ContainsFunc(s.Children(s.folder), func(path string) bool { return strings.HasPrefix(filepath.Base(path), ".argocd-source") })
}

// plan reads the source's kustomization, with the changes that Argo CD makes to it first.
func (s *source) plan() *kustomize.Build {
	o, settings := s.application, s.node.Get("kustomize")
	options := kustomize.Options{Root: s.root, At: o.Document.At(s.node)}
	for _, field := range []string{"namePrefix", "nameSuffix", "namespace", "commonAnnotations", "patches", "components"} {
		for _, edit := range gitops.Edits(o, field, settings.Get(field)) {
			isExcused := field == "components" && settings.Get("ignoreMissingComponents").IsTrue() && !s.IsFolder(s.Join(s.folder, edit.Node.Text()))
			if !isExcused {
				options.Edits = append(options.Edits, edit)
			}
		}
	}
	for _, edit := range gitops.Edits(o, "commonLabels", settings.Get("commonLabels")) {
		if settings.Get("labelWithoutSelector").IsTrue() {
			edit.Field = "labels"
			edit.Value = map[string]any{"pairs": edit.Value, "includeTemplates": settings.Get("labelIncludeTemplates").IsTrue()}
		}
		options.Edits = append(options.Edits, edit)
	}
	for _, edit := range gitops.Edits(o, "images", settings.Get("images")) {
		edit.Value = imageOf(edit.Node.Text())
		options.Edits = append(options.Edits, edit)
	}
	for _, edit := range gitops.Edits(o, "replicas", settings.Get("replicas")) {
		if count, err := strconv.Atoi(edit.Node.Text("count")); err == nil {
			edit.Value = map[string]any{"name": edit.Node.Text("name"), "count": count}
			options.Edits = append(options.Edits, edit)
		}
	}
	if strings.Contains(fmt.Sprint(kustomize.Value(settings)), "$ARGOCD_") || strings.Contains(fmt.Sprint(kustomize.Value(settings)), "${ARGOCD_") {
		for i := range options.Edits {
			options.Edits[i].Value = s.withEnvironment(options.Edits[i].Value)
		}
	}
	b := s.Plan(s.folder, options)
	b.Conditional = s.hasOverrides()
	b.GivenFlags = s.flags
	if settings.Text("version") == "" { // else it is a build that the administrator has added
		b.Hosts = []string{Client}
	}
	return b
}

var imageOverride = regexp.MustCompile(`^(?:([^=]*)=)?(.*?)(?::([^:/@]+))?(?:@(.*))?$`)

// imageOf reads [OLD=]NAME[:TAG][@DIGEST], as kustomize edit set image does.
func imageOf(text string) map[string]any {
	match := imageOverride.FindStringSubmatch(strings.ReplaceAll(text, "\n", ""))
	return map[string]any{"name": cmp.Or(match[1], match[2]), "newName": match[2], "newTag": match[3], "digest": match[4]}
}

var buildVariable = regexp.MustCompile(`\$(ARGOCD_\w+|KUBE_\w+)|\$\{(ARGOCD_\w+|KUBE_\w+)\}`)

// withEnvironment puts Argo CD's build variables into the strings of a value, with stand-ins for those that only it knows.
func (s *source) withEnvironment(value any) any {
	switch v := value.(type) {
	case string:
		return buildVariable.ReplaceAllStringFunc(v, func(variable string) string {
			switch strings.Trim(variable, "${}") {
			case "ARGOCD_APP_NAME":
				return s.application.Name
			case "ARGOCD_APP_NAMESPACE":
				return s.application.Node.Text("spec", "destination", "namespace")
			}
			return subst.StandIn
		})
	case map[string]any:
		for key, item := range v {
			v[key] = s.withEnvironment(item)
		}
	}
	return value
}

// skipMarker is the comment with which a file asks to be left out of a directory.
const skipMarker = "+argocd:skip-file-rendering"

// manifests returns the files of a directory source.
func (s *source) manifests() []string {
	settings := s.node.Get("directory")
	include, exclude := compileGlob(cmp.Or(settings.Text("include"), "*")), compileGlob(settings.Text("exclude"))
	var paths []string
	for _, f := range s.Source(s.folder).Files {
		isTaken := artifact.HasManifestExtension(f.Name) || filepath.Ext(f.Name) == ".jsonnet"
		switch {
		case !isTaken, strings.Contains(f.Name, "/") && !settings.Get("recurse").IsTrue():
		case exclude(f.Name), !include(f.Name):
		default:
			paths = append(paths, filepath.Clean(f.Path))
		}
	}
	return paths
}

// applyDirectory gives each file a generated copy, since several Applications may apply it in different ways.
func (s *source) applyDirectory(u *artifact.Unit) {
	var copies []*artifact.File
	for _, path := range s.manifests() {
		f := s.File(path)
		switch {
		case filepath.Ext(path) == ".jsonnet":
			gitops.NotRead(u, f.At(0, 0), "what the file gives", "compatctl runs no Jsonnet")
		case strings.Contains(f.Source, skipMarker) || !manifest.HoldsObjects(f):
		case kustomize.IsFileName(path) || s.InChart(path):
			gitops.NotRead(u, f.At(0, 0), "the file", "it belongs to a kustomization or a chart, and the Application takes its folder for plain manifests")
		default:
			duplicate := &artifact.File{Path: f.Path, Name: u.Name + "/" + gitops.Relative(s.folder, path), Source: f.Source, Origin: f.At}
			s.Claim(u, []*artifact.File{f})
			s.Load().Add(u, duplicate)
			s.Parse(duplicate, srcmap.Verbatim(f.Source))
			copies = append(copies, duplicate)
		}
	}
	u.AddVariant(&artifact.Variant{}, copies...)
}
