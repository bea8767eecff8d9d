package render

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/tmplexec"
)

// setup is what Helm has worked out before it executes a template, for some of its versions.
type setup struct {
	helm      Mask
	failure   error // Helm stops here; all that follows is unset
	values    map[string]any
	defaults  map[string]any
	instances []*instance // those that are switched on, the top chart first
	layout    string      // their paths
	apis      []string
	checks    [][]*Output // of the schemas, for each class of versions
	digest    uint64      // of the state before the first template

	*program
}

// program is the templates of some instances.
type program struct {
	files   []*file // those that are executed, in Helm's order
	defined map[string]*tmplexec.Tree
	parses  Mask // the versions of Helm that can parse them all
}

// file is a template of one instance.
type file struct {
	*Template

	path     string // such as app/charts/db/templates/service.yaml
	basePath string
	instance int
	tree     *tmplexec.Tree
}

// prepare does what Helm does with the chart and the values before it renders.
func (r *run) prepare() *setup {
	s := &setup{}
	r.inPlace = len(r.chart.Subcharts) > 0 && !r.has(keepsNulls)
	r.shared = map[*Chart]map[string]any{}
	top := r.instantiate(r.chart)
	if r.request.Defaults != nil {
		top.defaults = chartvalues.Clone(r.request.Defaults)
	}
	given := r.read(r.request.Values)
	s.values = chartvalues.Clone(given)
	s.failure = r.switchSubcharts(top, given, "")
	if s.failure == nil {
		s.failure = r.importValues(top)
	}
	if s.failure == nil {
		s.failure = r.coalesce(top, s.values, false)
	}
	s.helm = r.helm.Alike
	if s.failure != nil {
		return s
	}
	s.defaults = top.defaults
	var paths []string
	var add func(c *instance, at string)
	add = func(c *instance, at string) {
		s.instances = append(s.instances, c)
		paths = append(paths, at)
		if r.request.InstallsCRDs {
			s.apis = append(s.apis, c.chart.APIs...)
		}
		for _, subchart := range c.subcharts {
			add(subchart, at+"/charts/"+subchart.metadata.Name)
		}
	}
	add(top, top.metadata.Name)
	s.layout = strings.Join(paths, "\n")
	if r.programs[s.layout] == nil {
		r.programs[s.layout] = r.link(s.instances, paths)
	}
	s.program = r.programs[s.layout]
	return s
}

// link puts the templates of all instances into one name space. Of two defines with one name, that of the file with
// the shorter path counts, and then that of the first by name. Helm also executes the files in the reverse of that order.
func (r *Renderer) link(instances []*instance, paths []string) *program {
	var files []*file
	for i, c := range instances {
		for _, t := range c.chart.Templates {
			files = append(files, &file{Template: t, path: path.Join(paths[i], t.Name), basePath: paths[i] + "/templates", instance: i})
		}
	}
	slices.SortFunc(files, func(a, b *file) int {
		return cmp.Or(strings.Count(b.path, "/")-strings.Count(a.path, "/"), strings.Compare(b.path, a.path))
	})
	p := &program{defined: map[string]*tmplexec.Tree{}, parses: r.Helm.All}
	for _, f := range files {
		if f.Error != nil {
			return &program{}
		}
		for _, capability := range ParseNeeds(f.Template.Template) {
			p.parses = p.parses.Intersect(r.Helm.With(capability))
		}
		f.tree = &tmplexec.Tree{Root: f.Root.Root, Template: f.Template.Template, File: f.File}
		p.defined[f.path] = f.tree
		addDefines(p.defined, f.Template.Template, f.File)
		if !strings.HasPrefix(path.Base(f.Name), "_") {
			p.files = append(p.files, f)
		}
	}
	return p
}

// addDefines lets the defines of a template replace earlier ones, unless they are empty.
func addDefines(defined map[string]*tmplexec.Tree, t *gotmpl.Template, file uint32) {
	for _, tree := range t.Trees[1:] {
		if defined[tree.Name] == nil || !parse.IsEmptyTree(tree.Root) {
			defined[tree.Name] = &tmplexec.Tree{Root: tree.Root, Template: t, File: file}
		}
	}
}

// The prefixes of the capabilities that parsing needs.
const (
	FunctionPrefix = "func."
	GrammarPrefix  = "grammar."
)

// ParseNeeds returns the capabilities without which Helm cannot parse a template, each once.
func ParseNeeds(t *gotmpl.Template) []string {
	seen := map[string]bool{}
	var needs []string
	for _, f := range t.Functions {
		if !seen[f.Name] {
			seen[f.Name] = true
			needs = append(needs, FunctionPrefix+f.Name)
		}
	}
	for _, use := range t.Features {
		if capability := GrammarPrefix + string(use.Feature); use.Feature != gotmpl.RangeInteger && !slices.Contains(needs, capability) {
			needs = append(needs, capability)
		}
	}
	return needs
}

// setupFor returns the setup of the current version of Helm.
func (r *run) setupFor() (*setup, error) {
	for _, s := range r.setups {
		if s.helm.Has(r.helm.Current) {
			return s, nil
		}
	}
	r.helm.Alike = r.Helm.All
	r.budget.Bytes = bytesPerTemplate
	err := tmplexec.Catch(func() {
		r.setup = r.prepare()
		if r.setup.failure == nil && !r.parsers().Intersect(r.setup.helm).IsEmpty() {
			r.state = r.newState()
			r.setup.digest = r.state.digest
		}
	})
	if err != nil {
		return nil, fmt.Errorf("merging the values: %w", err)
	}
	r.setups = append(r.setups, r.setup)
	return r.setup, nil
}
