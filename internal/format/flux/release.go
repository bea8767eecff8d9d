package flux

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"path"
	"regexp"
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

// release is a HelmRelease on its way to being rendered.
type release struct {
	gitops.Chart

	object *artifact.Object
	unit   *artifact.Unit
	model  *gitops.Model
	spec   *yamldoc.Node // that of its HelmChart, if it has one
	specIn *artifact.Document
	root   string // of the repository, for a chart in Git
}

// install renders the cluster's HelmReleases.
func (c *cluster) install() {
	var found []*release
	var sources []string
	for _, o := range c.releases {
		r := &release{object: o}
		r.unit, r.model = c.NewUnit(c.name, o)
		if c.findChart(r) {
			found = append(found, r)
			sources = append(sources, r.Source)
		}
	}
	c.Download(sources)
	apis := gitops.ServedAPIs(c.objects)
	for _, r := range found {
		source := c.OpenChart(r.unit, r.object.At(), r.Chart)
		if source == nil || c.Err() != nil {
			continue
		}
		r.Values = c.valuesOf(r, source)
		r.Values.APIVersions = apis
		if part := c.Render(r.unit, r.object.At(), r.Chart, source); part != nil {
			c.configure(r, part)
		}
	}
}

// findChart works out where a release's chart is. If it cannot, it says why and returns false.
func (c *cluster) findChart(r *release) bool {
	o := r.object
	notRead := func(why string) bool {
		gitops.NotRead(r.unit, o.At(), r.Shown, why)
		return false
	}
	r.Shown = "the chart of " + gitops.Describe(o)
	r.spec = o.Node.Get("spec", "chart", "spec")
	reference := cmp.Or(o.Node.Get("spec", "chartRef"), r.spec.Get("sourceRef"))
	source := c.sourceOf(o, reference)
	if source != nil && source.Kind == "HelmChart" {
		o = source
		r.spec = o.Node.Get("spec")
		reference = r.spec.Get("sourceRef")
		source = c.sourceOf(o, reference)
	}
	r.specIn = o.Document
	if r.spec != nil {
		r.Shown = strings.TrimSpace("the chart " + o.Document.Show(r.spec.Get("chart")) + " " + o.Document.Show(r.spec.Get("version")))
	}
	kind := reference.Text("kind")
	switch {
	case kind == "GitRepository":
		p := c.place(o, reference, r.spec.Get("chart"))
		if p.folder == "" {
			p.report(r.unit, r.model)
		}
		r.Folder, r.root = p.folder, p.root
		return p.folder != ""
	case kind != "HelmRepository" && kind != "OCIRepository" && kind != "HelmChart":
		return notRead("charts are read from Git, Helm repositories and registries, and this has another source or none")
	case source == nil:
		return notRead(kind + " " + o.Document.Show(reference.Get("name")) + " is not among the files")
	}
	url, chart, version := source.Node.Get("spec", "url"), r.spec.Get("chart"), r.spec.Get("version")
	isUnknown := o.Document.HasDummyValue(chart) || o.Document.HasDummyValue(version)
	r.VersionAt = o.Document.At(cmp.Or(version, chart))
	if kind == "OCIRepository" {
		ref := source.Node.Get("spec", "ref")
		version = cmp.Or(ref.Get("digest"), ref.Get("semver"), ref.Get("tag"))
		isUnknown = source.Document.HasDummyValue(version)
		r.VersionAt = source.Document.At(cmp.Or(version, url))
		r.Shown = strings.TrimSpace("the chart " + sourcename.ShowURL(source.Document.Show(url)) + " " + source.Document.Show(cmp.Or(ref.Get("tag"), version)))
	} else {
		r.Shown += " from " + sourcename.ShowURL(source.Document.Show(url))
	}
	r.Source = sourcename.OfChart(url.Text(), chart.Text(), version.Text())
	switch {
	case isUnknown || source.Document.HasDummyValue(url) || strings.Contains(r.Source, "${"):
		return notRead("it depends on a variable whose value is not known")
	case r.Source == "":
		return notRead("its URL is neither http, https nor oci")
	}
	return true
}

// valuesOf merges a release's values: the chart's valuesFiles, then valuesFrom, then values, then what has a targetPath.
func (c *cluster) valuesOf(r *release, chart *releases.Release) helm.UserValues {
	o, spec := r.object, r.object.Node.Get("spec")
	user := helm.UserValues{
		Name: releaseName(o), Namespace: cmp.Or(spec.Text("targetNamespace"), namespaceOf(o)),
		SkipsCRDs:   spec.Text("install", "crds") == "Skip" || spec.Get("install", "skipCRDs").IsTrue(),
		SkipsSchema: spec.Get("install", "disableSchemaValidation").IsTrue() || spec.Get("upgrade", "disableSchemaValidation").IsTrue(),
		SkipsHooks:  spec.Get("install", "disableHooks").IsTrue(),
		Incomplete:  c.isPart || gitops.HasWholeStandIn(o.Document, spec.Get("values")) || hasPlaceholder(spec.Get("values")) && !o.Document.File.IsGenerated(),
	}
	for _, name := range r.spec.Get("valuesFiles").Items() {
		data := c.valuesFile(r, chart, name.Text())
		values, err := chartvalues.Parse(data)
		if data == nil && r.spec.Get("ignoreMissingValuesFiles").IsTrue() {
			continue
		}
		if data == nil {
			err = errors.New("the file is missing")
		}
		if err != nil {
			user.Incomplete = true
			gitops.NotRead(r.unit, o.At(), "the values of "+gitops.Describe(o)+" in "+r.specIn.Show(name),
				err.Error()+"; what the chart gives without it can only warn")
		}
		user.Defaults = chartvalues.Merge(user.Defaults, values)
	}
	var targeted []*yamldoc.Node
	for _, reference := range spec.Get("valuesFrom").Items() {
		if reference.Text("targetPath") != "" {
			targeted = append(targeted, reference)
			continue
		}
		text, isKnown := c.referredValue(o, reference)
		values, err := chartvalues.Parse([]byte(text))
		if !isKnown {
			r.listUnread(reference, valuesUnknown)
		} else if err != nil {
			r.listUnread(reference, err.Error())
		}
		user.Incomplete = user.Incomplete || !isKnown || err != nil || wholeStandIn.MatchString(text)
		user.Values = chartvalues.Merge(user.Values, values)
	}
	user.Values = chartvalues.Merge(user.Values, kustomize.ChartValues(spec.Get("values")))
	for _, reference := range targeted {
		text, isKnown := c.referredValue(o, reference)
		if !isKnown {
			text = subst.StandIn
			r.listUnread(reference, valuesUnknown)
		}
		err := chartvalues.Set(user.Values, reference.Text("targetPath")+"="+strings.Trim(text, `"'`))
		user.Incomplete = user.Incomplete || !isKnown || err != nil
	}
	return user
}

const valuesUnknown = "they are secret or not among the files"

// listUnread lists an item of valuesFrom as not checked.
func (r *release) listUnread(reference *yamldoc.Node, why string) {
	o := r.object
	gitops.NotRead(r.unit, o.At(), "the values of "+gitops.Describe(o)+" in "+reference.Text("kind")+" "+o.Document.Show(reference.Get("name")),
		why+"; what the chart gives without them can only warn")
}

// wholeStandIn matches a stand-in that is all of a value in YAML text.
var wholeStandIn = regexp.MustCompile(`(?m)(^|[:-] )\s*` + subst.StandIn + `\s*$`)

func hasPlaceholder(n *yamldoc.Node) bool {
	return strings.Contains(n.Text(), "${") || slices.ContainsFunc(slices.Collect(n.Children()), hasPlaceholder)
}

// releaseName returns the name that Flux gives a Helm release.
func releaseName(o *artifact.Object) string {
	return ReleaseName(o.Name, o.Node.Text("spec", "targetNamespace"), o.Node.Text("spec", "releaseName"))
}

// ReleaseName returns that name for a HelmRelease's own name, its targetNamespace and its releaseName, which may be empty.
func ReleaseName(name, targetNamespace, given string) string {
	const longest, hashDigits = 53, 12
	if targetNamespace != "" {
		name = targetNamespace + "-" + name
	}
	name = cmp.Or(given, name)
	if len(name) > longest {
		return name[:longest-hashDigits-1] + "-" + fmt.Sprintf("%x", sha256.Sum256([]byte(name)))[:hashDigits]
	}
	return name
}

// valuesFile returns a file of valuesFiles, or nil. Its path starts at the repository's root for a chart in Git, and else at the chart.
func (c *cluster) valuesFile(r *release, chart *releases.Release, name string) []byte {
	if r.root != "" {
		if file := c.Join(r.root, name); sourcename.Contains(r.root, file) && c.IsFile(file) {
			c.Claim(r.unit, []*artifact.File{c.File(file)})
			return c.Bytes(file)
		}
		return nil
	}
	for _, f := range chart.Files {
		if _, below, _ := strings.Cut(f.Name, "/"); f.Name == path.Clean(name) || below == path.Clean(name) {
			data, _ := f.Read() // without it the values count as incomplete
			return data
		}
	}
	return nil
}

// referredValue returns the text that an item of valuesFrom names.
func (c *cluster) referredValue(o *artifact.Object, reference *yamldoc.Node) (text string, isKnown bool) {
	holder := c.find(o, reference)
	if holder == nil {
		return "", false
	}
	key := cmp.Or(reference.Text("valuesKey"), "values.yaml")
	plain := holder.Node.Get("stringData", key)
	n := cmp.Or(plain, holder.Node.Get("data", key))
	if n == nil {
		return "", reference.Get("optional").IsTrue()
	}
	if holder.Kind != "Secret" {
		return n.Text(), !strings.Contains(n.Text(), "ENC[")
	}
	text = n.Text()
	if plain == nil {
		decoded, _ := base64.StdEncoding.DecodeString(text) // what is not base64 has a rule of its own
		text = string(decoded)
	}
	if holder.Document.HasDummyValue(n) || strings.Contains(text, "ENC[") {
		return "", false
	}
	return text, true
}

// configure gives a rendered chart what the HelmRelease says about applying it.
func (c *cluster) configure(r *release, part *artifact.Unit) {
	spec := r.object.Node.Get("spec")
	upgradesCRDs := spec.Text("upgrade", "crds") == "CreateReplace"
	for _, v := range part.Variants {
		helms := *v
		v.Update = func(o *artifact.Object) artifact.Update {
			update := helms.UpdateOf(o)
			if helm.IsFromCRDFolder(o.Document) && upgradesCRDs || update == artifact.Patched && spec.Get("upgrade", "force").IsTrue() {
				return artifact.Overwritten
			}
			return update
		}
	}
	for i, renderer := range spec.Get("postRenderers").Items() {
		c.postRender(r, part, renderer.Get("kustomize"), i)
	}
}

// postRender replaces the objects of each variant by what kustomize makes of them. Helm does not give it hooks and crds/.
func (c *cluster) postRender(r *release, part *artifact.Unit, renderer *yamldoc.Node, number int) {
	o := r.object
	edits := slices.Concat(gitops.Edits(o, "patches", renderer.Get("patches")), gitops.Edits(o, "images", renderer.Get("images")), olderPatches(o, renderer))
	if len(edits) == 0 {
		return
	}
	isKept := func(d *artifact.Document) bool {
		return len(d.Objects) == 0 || helm.IsFromCRDFolder(d) || len(helm.HookEvents(d.Objects[0])) > 0
	}
	for i, v := range part.Variants {
		given := slices.DeleteFunc(slices.Clone(v.Documents), isKept)
		if len(given) == 0 {
			continue
		}
		b := c.PlanOver(given, kustomize.Options{Edits: edits, At: o.Document.At(renderer)})
		output := b.Output()
		output.Name = fmt.Sprintf("%s/post-renderer-%d", part.Name, number)
		c.Load().Add(part, output)
		c.Parse(output, b.Text(output))
		v.Documents = append(slices.DeleteFunc(slices.Clone(v.Documents), func(d *artifact.Document) bool { return !isKept(d) }), output.Documents...)
		output.Variants = append(output.Variants, v)
		for _, d := range output.Documents {
			d.Variants = append(d.Variants, v)
		}
		v.Use = max(v.Use, b.Use())
		if i == 0 { // a patch may well fail only on what other versions render
			b.Hosts = []string{Client}
			b.Conditional = true
			r.model.Build = b
		}
	}
}
