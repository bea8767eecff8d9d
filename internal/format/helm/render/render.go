package render

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/compatctl/compatctl/internal/format/helm/valuesschema"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/tmplexec"
)

// The budget. An endless loop meets the limit of one template. Umbrella charts take tens of millions of steps for all versions.
const (
	stepsPerTemplate  = 20_000_000
	stepsPerRendering = 3 * stepsPerTemplate
	bytesPerTemplate  = 4 * limits.FileBytes // all that one execution makes, much of which is soon garbage
	bytesPerRendering = 2 * limits.FileBytes // of output
)

// Renderer renders one chart. It is not safe for concurrent use.
type Renderer struct {
	Helm, Kube *Versions

	chart         *Chart
	programs      map[string]*program // by layout
	seed          maphash.Seed
	parsedSchemas map[*Chart]any
	schemas       map[schemaKey]*valuesschema.Schema
	kubeVersions  func() []any
	helmVersions  func() []any

	// What functions have worked out, by their argument.
	texts       map[string]*gotmpl.Template
	yamlOfJSON  map[string]string
	fromYAML    map[string]map[string]any
	patterns    map[string]*regexp.Regexp
	constraints map[string]*semver.Constraints
	versions    map[string]*semver.Version
	cachedBytes int
}

// New returns a renderer for a chart.
func New(chart *Chart, helm, kube *Versions) *Renderer {
	r := &Renderer{
		Helm: helm, Kube: kube, chart: chart, programs: map[string]*program{}, seed: maphash.MakeSeed(),
		parsedSchemas: map[*Chart]any{}, schemas: map[schemaKey]*valuesschema.Schema{},
		kubeVersions: sync.OnceValue(func() []any { return mapped(kube.Points, kubeVersionOf) }),
		helmVersions: sync.OnceValue(func() []any { return mapped(helm.Points, buildInfoOf) }),
	}
	r.forget()
	return r
}

// Request is one set of values, and the versions to render it for.
type Request struct {
	Values Layer
	// Secret says that Values are the user's, so that what may stem from them is marked as supplied.
	Secret bool
	// Defaults, if set, replace the top chart's own values, as helm upgrade --reuse-values does.
	Defaults map[string]any
	Release  Release

	Helm, Kube      Mask
	APIVersions     []string // served beside Kubernetes' own
	OnlyAPIVersions bool     // and in place of them
	InstallsCRDs    bool     // those in crds/ are served by the time that the templates run
	SkipsSchema     bool
	AnyGrammar      bool // every Helm is taken to parse the chart
	SkipsTemplates  bool // only Result.Used is wanted
}

// Release is what .Release holds.
type Release struct {
	Name, Namespace string
	Revision        int
	IsUpgrade       bool
}

// Result is what one set of values gives.
type Result struct {
	// Cases cover every pair of versions that was asked for, if that Helm can parse the chart. They may overlap.
	Cases    []*Case
	Reads    []string // the dotted paths of the values that were read
	Switches []Switch
	Used     map[*Chart]bool   // the charts that some version switches on
	OffBy    map[*Chart]string // the value that switches a chart off
}

// Case is what some pairs of versions give.
type Case struct {
	Helm, Kube Mask
	Defaults   map[string]any // of the top chart, with those of its subcharts
	Outputs    []*Output      // in the order of execution
}

// Output is what one template gives, or one of the checks that come before the templates. Cases share it.
type Output struct {
	Template *Template // nil for a check
	Schema   *Chart    // the chart whose schema was checked
	Path     string    // such as app/charts/db/templates/service.yaml
	Text     srcmap.Text
	Failure  *tmplexec.Failure // then there is no Text
	// Unsupported is a fault of this package, after which there is no Text either.
	Unsupported error
	Demands     []Demand
	Exponents   []Exponent

	ReadsHelmVersion bool
	AsksCluster      bool // it uses lookup, or tests for an API that is not built in

	helm, kube Mask
	after      uint64 // the digest of the state that it leaves
}

// Demand is a call of fail, one of required without a value, or a check that fails. Helm stops there; the renderer goes on.
type Demand struct {
	At         tmplexec.Place
	IsRequired bool
	Message    string // the chart's own; empty if it may quote a value that the user gave
	Name       string // of the value that is missing, if that is known
	IsEager    bool   // it is in an operand of and or or that newer versions pass over
	IsFault    bool   // it does not just ask for a value

	// For a schema: its chart, and the way to the keyword.
	Chart   *Chart
	Pointer []string
}

// ShortCircuit is the capability that a Demand with IsEager lacks.
const ShortCircuit = string(tmplexec.ShortCircuit)

// IsSame reports whether two outputs make the same demand.
func (d Demand) IsSame(other Demand) bool {
	return d.At == other.At && d.Name == other.Name && d.Chart == other.Chart && slices.Equal(d.Pointer, other.Pointer)
}

// Stops reports whether Helm would stop at the output.
func (o *Output) Stops() bool { return o.Failure != nil || len(o.Demands) > 0 }

// Exponent is a whole number that is printed as 4.194304e+06.
type Exponent struct {
	At   tmplexec.Place
	Name string
}

// IsNotes reports whether the output is shown to the user, and not sent to the cluster.
func (o *Output) IsNotes() bool { return strings.HasSuffix(o.Path, "NOTES.txt") }

// run is one call of Render.
type run struct {
	*Renderer

	request      Request
	helm, kube   tmplexec.Axis
	machine      tmplexec.Machine
	budget       tmplexec.Budget
	spareSteps   int // those of the rendering that are not in budget
	outputBytes  int
	capabilities *capabilities
	paths        *valuePath
	globalsGiven bool
	setups       []*setup
	outputs      map[outputKey][]*Output
	printed      map[string]srcmap.Text // most versions print the same, and share one copy
	unique       uint64
	// inPlace says that the current version merges into the charts' own defaults, so one merge shows in the next.
	inPlace bool
	shared  map[*Chart]map[string]any // those defaults, which the aliases of a chart share
	offBy   map[*Chart]string

	// Of the template that is being executed.
	setup    *setup
	state    *state // nil if it has to be made anew
	output   *Output
	changes  bool                        // it has changed a map that the state holds
	inline   []map[string]*tmplexec.Tree // the defines in each text that tpl is running
	included map[string]int              // how deep each name is nested
}

// outputKey is a template with the digest of the state that it starts from.
type outputKey struct {
	path   string
	before uint64
}

// Render runs the templates. The error is the context's, or wraps a limits.Error.
func (r *Renderer) Render(ctx context.Context, request Request) (*Result, error) {
	run := &run{Renderer: r, request: request, paths: &valuePath{}, outputs: map[outputKey][]*Output{}, printed: map[string]srcmap.Text{}}
	run.budget.Steps, run.spareSteps = stepsPerTemplate, stepsPerRendering-stepsPerTemplate
	run.machine = tmplexec.Machine{Host: run, Budget: &run.budget}
	run.capabilities = &capabilities{run}
	if request.Secret {
		run.globalsGiven = run.paths.markGiven(request.Values.First)
		run.globalsGiven = run.paths.markGiven(request.Values.All) || run.globalsGiven
		run.globalsGiven = run.paths.markGiven(request.Defaults) || run.globalsGiven
	}
	result := &Result{Used: map[*Chart]bool{}, OffBy: map[*Chart]string{}}
	run.offBy = result.OffBy
	covered := make([]Mask, len(r.Helm.Points))
	for _, helm := range slices.Backward(slices.Collect(request.Helm.All())) {
		for left := request.Kube.Minus(covered[helm]); !left.IsEmpty(); left = request.Kube.Minus(covered[helm]) {
			run.helm.Current, run.kube.Current = helm, left.Last()
			c, err := run.nextCase()
			if err = errors.Join(ctx.Err(), err); err != nil {
				return nil, err
			}
			if c == nil {
				break
			}
			for version := range c.Helm.All() {
				covered[version] = covered[version].Union(c.Kube)
			}
			result.Cases = append(result.Cases, c)
		}
	}
	run.paths.visit(func(p *valuePath) {
		if keys := p.keys(); p.read {
			result.Reads = append(result.Reads, strings.TrimPrefix(p.Name(), ".Values."))
			if p.isSwitch && !slices.Contains(keys, itemKey) {
				result.Switches = append(result.Switches, Switch{keys, p.isOn})
			}
		}
	})
	for _, s := range run.setups {
		for _, c := range s.instances {
			result.Used[c.chart] = true
		}
	}
	return result, nil
}

// nextCase returns the case of the current versions, or nil if that Helm cannot parse the chart.
func (r *run) nextCase() (*Case, error) {
	s, err := r.setupFor()
	if err != nil {
		return nil, err
	}
	r.setup = s
	c := &Case{Helm: s.helm.Intersect(r.request.Helm), Kube: r.request.Kube, Defaults: s.defaults}
	if r.request.SkipsTemplates {
		return nil, nil
	}
	if s.failure != nil {
		c.Outputs = []*Output{{Path: "values", Demands: []Demand{{Message: s.failure.Error(), IsFault: true}}}}
		return c, nil //nolint:nilerr // a fault of the chart is a result, and not ours
	}
	c.Helm = c.Helm.Intersect(r.parsers())
	if !c.Helm.Has(r.helm.Current) {
		return nil, nil
	}
	c.Outputs = make([]*Output, 0, len(s.files))
	r.budget.Steps -= len(s.files)
	for _, output := range r.checkSchemas() {
		c.Helm = c.Helm.Intersect(output.helm)
		c.Outputs = append(c.Outputs, output)
	}
	digest := s.digest
	var changers []change
	for _, f := range s.files {
		output := r.known(outputKey{f.path, digest})
		if output == nil {
			if output, err = r.executeAfter(changers, f, digest); err != nil {
				return nil, err
			}
		}
		if output.after != digest {
			changers = append(changers, change{f, digest})
			digest = output.after
		}
		c.Helm, c.Kube = c.Helm.Intersect(output.helm), c.Kube.Intersect(output.kube)
		c.Outputs = append(c.Outputs, output)
	}
	return c, nil
}

// parsers returns the versions of Helm that get past parsing.
func (r *run) parsers() Mask {
	if r.request.AnyGrammar && !r.setup.parses.IsEmpty() {
		return r.Helm.All
	}
	return r.setup.parses
}

func (r *run) known(key outputKey) *Output {
	for _, output := range r.outputs[key] {
		if output.helm.Has(r.helm.Current) && output.kube.Has(r.kube.Current) {
			return output
		}
	}
	return nil
}

// change is a template that changes the state, with the digest of the state that it starts from.
type change struct {
	file   *file
	before uint64
}

// executeAfter executes a template in the state that some earlier ones leave. It runs those again if it has to.
func (r *run) executeAfter(changers []change, f *file, digest uint64) (*Output, error) {
	if r.state == nil || r.state.setup != r.setup || r.state.digest != digest {
		done := slices.IndexFunc(changers, func(c change) bool { return r.state != nil && r.state.setup == r.setup && c.before == r.state.digest })
		if done < 0 {
			done = 0
			r.budget.Bytes = bytesPerTemplate
			if err := tmplexec.Catch(func() { r.state = r.newState() }); err != nil {
				return nil, err
			}
		}
		for _, c := range changers[done:] {
			if _, err := r.execute(c.file); err != nil {
				return nil, err
			}
		}
		r.state.digest = digest
	}
	output, err := r.execute(f)
	if err != nil {
		return nil, err
	}
	r.outputBytes += len(output.Text.String) + 56*len(output.Text.Spans)
	if r.outputBytes > bytesPerRendering {
		return nil, fmt.Errorf("%s: %w", f.Name, tmplexec.ErrBytes)
	}
	if known, isKnown := r.printed[output.Text.String]; isKnown && slices.Equal(known.Spans, output.Text.Spans) {
		output.Text = known
	} else {
		r.printed[output.Text.String] = output.Text
	}
	key := outputKey{f.path, digest}
	r.outputs[key] = append(r.outputs[key], output)
	return output, nil
}
