package helm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/format/helm/render"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

// MostSwitches is how many switches --explore turns in one chart.
const MostSwitches = 200

// Rendering is what a chart gives with one set of values, for all versions of Helm and Kubernetes.
type Rendering struct {
	Label     string // empty for the values that are installed
	Use       artifact.Use
	Variants  []*artifact.Variant
	Failures  []*Failure
	Exponents []Exponent
	Unchecked []artifact.Unread
	// StoredBytes is the size of the release as Helm stores it. It is 0 if that is far from any limit.
	StoredBytes int
}

// Exponent is a whole number from the values that is printed as 4.194304e+06.
type Exponent struct {
	At   artifact.Location
	Name string // of the value
}

// versions are those for which the charts of one run are rendered.
type versions struct{ helm, kube *render.Versions }

func versionsOf(loader *artifact.Loader) (versions, error) {
	helm, err := loader.Matrix.Client(Client)
	if err != nil {
		return versions{}, err
	}
	server, err := loader.Matrix.Client(kube.Client)
	if err != nil {
		return versions{}, err
	}
	return versions{render.NewVersions(helm, loader.Asked[Client]), render.NewVersions(server, loader.Asked[kube.Client])}, nil
}

// session renders one chart with one set of values after another.
type session struct {
	versions

	chart    *Chart
	user     UserValues
	model    *model
	renderer *render.Renderer
	accepted render.Mask // the servers that kubeVersion lets through

	loader    *artifact.Loader
	loading   *sync.Mutex // held while the loader parses
	documents map[documentKey]*artifact.Document
	atLimit   int // how many optional renderings have passed a limit
}

func newSession(c *Chart, user UserValues, v versions, loader *artifact.Loader, loading *sync.Mutex) (*session, error) {
	if user.Err != nil {
		return nil, user.Err
	}
	m, err := newModel(c)
	if err != nil {
		return nil, err
	}
	return &session{
		versions: v, chart: c, user: user, model: m, renderer: render.New(m.top, v.helm, v.kube),
		accepted: v.kube.Accepted(m.top.Metadata.KubeVersion), loader: loader, loading: loading,
		documents: map[documentKey]*artifact.Document{},
	}, nil
}

func (s *session) request() render.Request {
	user := s.user
	request := render.Request{
		Values: render.Layer{First: user.Values, All: user.AllDocuments}, Secret: user.hasValues(), Defaults: user.Defaults,
		Release: render.Release{
			Name: cmp.Or(user.Name, DefaultRelease), Namespace: cmp.Or(user.Namespace, "default"),
			Revision: cmp.Or(user.Revision, 1), IsUpgrade: user.Upgrade,
		},
		Helm: s.helm.All, Kube: s.kube.All, APIVersions: user.APIVersions, OnlyAPIVersions: user.OnlyAPIVersions,
		InstallsCRDs: !user.SkipsCRDs, SkipsTemplates: s.model.unloadable, SkipsSchema: user.SkipsSchema,
	}
	if user.Upgrade {
		request.Release.Revision = cmp.Or(user.Revision, 2)
	}
	if only := s.helm.In(user.Helm); !only.IsEmpty() {
		request.Helm = only
	}
	return request
}

// renderAll gives the chart its Renderings.
func (s *session) renderAll(ctx context.Context) error {
	c := s.chart
	c.User, c.versions, c.loader = s.user, s.versions, s.loader
	result, err := s.renderer.Render(ctx, s.request())
	if err != nil {
		return fmt.Errorf("%s: %w", c.Path, err)
	}
	s.model.markSwitchedOff(result, s.user.Incomplete)
	c.reads = result.Reads
	if c.Guards, err = s.guards(ctx, result); err != nil {
		return fmt.Errorf("%s: %w", c.Path, err)
	}
	installed, err := s.installed(ctx, result)
	if err != nil {
		return err
	}
	c.Renderings = []*Rendering{installed}
	if len(result.Cases) == 0 || s.model.top.Metadata.Type == "library" {
		return nil
	}
	if !s.user.SkipsCI && !s.user.Complete && !s.user.Incomplete {
		if err := s.renderCI(ctx); err != nil {
			return err
		}
	}
	if s.user.Explore {
		return s.explore(ctx, result.Switches)
	}
	return nil
}

// installed returns the rendering with the user's values.
func (s *session) installed(ctx context.Context, result *render.Result) (*Rendering, error) {
	r := &Rendering{}
	if s.user.Incomplete {
		r.Use = artifact.Conditional
	}
	if len(result.Cases) == 0 {
		r.Unchecked = append(r.Unchecked, artifact.Unread{At: artifact.AtPath(s.chart.Path), What: "what the templates render", Why: "Helm cannot load or parse the chart"})
	}
	if err := s.fill(ctx, r, result); err != nil {
		return nil, err
	}
	r.StoredBytes = s.storedBytes(result)
	// Only the chart's defaults can tell whether it asks everyone for a value, or refuses the user's.
	if s.user.hasValues() && !s.user.Complete && slices.ContainsFunc(r.Failures, func(f *Failure) bool { return f.AsksForValue }) {
		request := s.request()
		request.Values, request.Defaults = render.Layer{}, nil
		plain, err := s.renderer.Render(ctx, request)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.chart.Path, err)
		}
		markNew(r.Failures, s.failuresOf(plain))
	}
	return r, nil
}

// guards returns where the chart would refuse a version of Helm if each could parse it. That is what its authors promise.
func (s *session) guards(ctx context.Context, result *render.Result) ([]*Failure, error) {
	var parsers render.Mask
	readsVersion := false
	for _, c := range result.Cases {
		parsers = parsers.Union(c.Helm)
		readsVersion = readsVersion || slices.ContainsFunc(c.Outputs, func(o *render.Output) bool { return o.ReadsHelmVersion })
	}
	if !readsVersion {
		return nil, nil
	}
	if request := s.request(); parsers != request.Helm {
		request.AnyGrammar = true
		request.Kube = render.Mask{}.With(s.accepted.Last())
		var err error
		if result, err = s.renderer.Render(ctx, request); err != nil {
			return nil, err
		}
	}
	return only(s.failuresOf(result), func(f *Failure) bool { return f.Kind == Fail && f.ReadsHelmVersion && !f.AsksForValue }), nil
}

func (s *session) renderCI(ctx context.Context) error {
	for _, f := range s.chart.CI {
		r := &Rendering{Label: f.Name, Use: artifact.Optional}
		request := s.request()
		request.Secret, request.Defaults = false, nil
		var err error
		request.Values.First, request.Values.All, err = chartvalues.Flags{Files: []chartvalues.File{{Path: f.Name, Data: []byte(f.Source)}}}.Merge()
		if err != nil {
			r.Unchecked = []artifact.Unread{{At: f.At(0, 0), What: "the chart with these values", Why: strings.TrimPrefix(err.Error(), f.Name+": ")}}
			s.chart.Renderings = append(s.chart.Renderings, r)
			continue
		}
		if err := s.renderOptional(ctx, r, request); err != nil {
			return err
		}
	}
	return nil
}

// explore turns the switches that are nearest the top of the values first, and among those the first by name.
func (s *session) explore(ctx context.Context, switches []render.Switch) error {
	slices.SortStableFunc(switches, func(a, b render.Switch) int { return len(a.Keys) - len(b.Keys) })
	if len(switches) > MostSwitches {
		installed := s.chart.Renderings[0]
		installed.Unchecked = append(installed.Unchecked, artifact.Unread{
			At: artifact.AtPath(s.chart.Path), What: fmt.Sprintf("%d of the %d switches", len(switches)-MostSwitches, len(switches)),
			Why: fmt.Sprintf("--explore turns the first %d, by depth and then by name", MostSwitches),
		})
		switches = switches[:MostSwitches]
	}
	for _, turn := range switches {
		turned := map[string]any{}
		if chartvalues.Set(turned, turn.Turned()) != nil {
			continue // the key is nested deeper than --set can say
		}
		request := s.request()
		request.Values.First = chartvalues.Merge(request.Values.First, turned)
		if request.Values.All != nil {
			request.Values.All = chartvalues.Merge(request.Values.All, turned)
		}
		if err := s.renderOptional(ctx, &Rendering{Label: "--set " + turn.Turned(), Use: artifact.Conditional}, request); err != nil {
			return err
		}
	}
	return nil
}

// mostAtLimit is how many optional renderings of a chart may run into a limit before no more are tried.
const mostAtLimit = 3

const errTooManyAtLimit = limits.Error("too many other renderings of the chart have passed a limit")

// renderOptional adds a rendering with values that the user did not ask for, so a limit only leaves it unchecked.
func (s *session) renderOptional(ctx context.Context, r *Rendering, request render.Request) error {
	s.chart.Renderings = append(s.chart.Renderings, r)
	var result *render.Result
	err := error(errTooManyAtLimit)
	if s.atLimit < mostAtLimit {
		result, err = s.renderer.Render(ctx, request)
	}
	if _, reached := errors.AsType[limits.Error](err); reached && ctx.Err() == nil {
		s.atLimit++
		r.Unchecked = []artifact.Unread{{At: artifact.AtPath(s.chart.Path), What: "the chart with " + r.Label, Why: err.Error()}}
		return nil
	}
	if err != nil {
		return err
	}
	if len(result.Cases) == 0 {
		r.Unchecked = []artifact.Unread{{At: artifact.AtPath(s.chart.Path), What: "the chart with " + r.Label, Why: "Helm cannot parse a subchart that is then switched on"}}
	}
	s.chart.reads = append(s.chart.reads, result.Reads...)
	if err := s.fill(ctx, r, result); err != nil {
		return err
	}
	markNew(r.Failures, s.chart.Renderings[0].Failures)
	return nil
}

// fill gives a rendering its failures and variants.
func (s *session) fill(ctx context.Context, r *Rendering, result *render.Result) error {
	r.Failures = s.failuresOf(result)
	lacksValues := s.lacksValues() || slices.ContainsFunc(r.Failures, func(f *Failure) bool { return f.AsksForValue })
	b := variantBuilder{session: s, rendering: r, result: result, lacksValues: lacksValues}
	return b.build(ctx)
}

// lacksValues reports whether the templates get other values than they would in an install.
func (s *session) lacksValues() bool {
	return s.user.Incomplete || len(s.chart.MissingDependencies()) > 0 || holdsStandIn(s.user.Values)
}

func holdsStandIn(value any) bool {
	switch v := value.(type) {
	case string:
		return strings.Contains(v, subst.StandIn)
	case []any:
		return slices.ContainsFunc(v, holdsStandIn)
	case map[string]any:
		for _, item := range v {
			if holdsStandIn(item) {
				return true
			}
		}
	}
	return false
}

// RenderAgain renders a chart of a loaded set with other values. The variants belong to no unit, and hold no CRDs.
func (c *Chart) RenderAgain(ctx context.Context, user UserValues) (*Rendering, error) {
	s, err := newSession(c, user, c.versions, c.loader, &sync.Mutex{})
	if err != nil {
		return nil, err
	}
	result, err := s.renderer.Render(ctx, s.request())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Path, err)
	}
	return s.installed(ctx, result)
}
