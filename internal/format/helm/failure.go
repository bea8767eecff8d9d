package helm

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/render"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/matrix"
)

// FailureKind says at which step Helm stops.
type FailureKind uint8

// The kinds.
const (
	Execution FailureKind = iota // an action cannot be executed
	Required                     // required is given no value
	Fail                         // the chart calls fail
	Schema                       // values.schema.json refuses the values, or is refused itself
	Merging                      // the values cannot be merged
)

// Failure is a place at which some versions of Helm stop, for some versions of Kubernetes.
type Failure struct {
	At      artifact.Location
	Kind    FailureKind
	Message string // for Required and Fail the chart's own, which may be empty
	Name    string // of the value that it is about, if that is known
	Lacks   string // the capability with which it would not happen, if that is known

	// AsksForValue says that the chart stops on purpose, whatever the version, until it is given other values.
	AsksForValue bool
	// IsNew says that it does not happen without the values of its rendering. It is set where AsksForValue is.
	IsNew bool
	// Follows says that it may come only from a value that is missing or not known.
	Follows bool
	// OnCluster says that the template looks at the cluster, which may hold what the renderer does not find.
	OnCluster bool
	// ReadsHelmVersion says that the template reads .Capabilities.HelmVersion.
	ReadsHelmVersion bool

	everywhere bool // the template fails for all versions, and this is where it does for the newest
	region     region
	judged     region // the pairs for which the chart could be rendered at all
	versions   versions
}

// region is a set of pairs of versions: for each point of Helm, those of Kubernetes.
type region []render.Mask

func (r region) add(helm, servers render.Mask) {
	for point := range helm.All() {
		r[point] = r[point].Union(servers)
	}
}

// Need names the versions of a client that a failure leaves. Without a Client, none is left.
type Need struct {
	Client   *matrix.Client
	Works    matrix.Set
	Possible bool // it also depends on the version of the other client, which nobody has named
}

// Needs blames each failing pair on Kubernetes if all of Helm fails there, and else on Helm.
func (f *Failure) Needs(asked artifact.Asked) []Need {
	helm, servers := f.versions.helm, f.versions.kube
	var judged, spared render.Mask
	for point, failing := range f.region {
		judged = judged.Union(f.judged[point])
		spared = spared.Union(f.judged[point].Minus(failing))
	}
	if f.everywhere || spared.IsEmpty() {
		return []Need{{}}
	}
	var needs []Need
	if refused := judged.Minus(spared); !refused.IsEmpty() {
		needs = append(needs, Need{Client: servers.Client, Works: servers.Set(refused).Complement()})
	}
	named := servers.Of(asked[kube.Client]...).Intersect(spared)
	var certain, possible render.Mask
	for point, failing := range f.region {
		switch failing = failing.Intersect(spared); {
		case failing.IsEmpty():
		case failing == spared || !failing.Intersect(named).IsEmpty():
			certain = certain.With(point)
		case named.IsEmpty() && failing.Has(spared.Intersect(servers.Releases()).Last()):
			possible = possible.With(point)
		}
	}
	if !certain.IsEmpty() {
		needs = append(needs, Need{Client: helm.Client, Works: helm.Set(f.widened(certain)).Complement()})
	}
	if !possible.IsEmpty() {
		needs = append(needs, Need{Client: helm.Client, Works: helm.Set(f.widened(possible)).Complement(), Possible: true})
	}
	return needs
}

// widened adds the old versions that cannot even parse the chart, if the failing ones start right after them.
// "<3.10.0" says more than ">=3.6.0 <3.10.0".
func (f *Failure) widened(failing render.Mask) render.Mask {
	var older render.Mask
	for point, judged := range f.judged {
		if judged.IsEmpty() {
			older = older.With(point)
			continue
		}
		if failing.Has(point) {
			return failing.Union(older)
		}
		break
	}
	return failing
}

// failureKey is what makes failures for different versions the same one.
type failureKey struct {
	file           *artifact.File
	start          int
	kind           FailureKind
	message, lacks string
}

func (f *Failure) key() failureKey {
	key := failureKey{file: f.At.File, start: f.At.Start, kind: f.Kind, message: f.Message, lacks: f.Lacks}
	if f.Kind == Required || f.Kind == Fail {
		key.message = f.Name // the chart's message may name the version
	}
	return key
}

// markNew sets IsNew for the failures that are not among those of another rendering.
func markNew(failures, others []*Failure) {
	for _, f := range failures {
		f.IsNew = !slices.ContainsFunc(others, func(other *Failure) bool { return other.key() == f.key() })
	}
}

// failureList collects the failures of one result.
type failureList struct {
	*session

	judged region
	list   []*Failure
	byKey  map[failureKey]*Failure
}

// add returns the failure of the list that is the same as f.
func (l *failureList) add(f Failure, pairs region) *Failure {
	known := l.byKey[f.key()]
	if known == nil {
		known = &f
		f.region, f.judged, f.versions = make(region, len(l.judged)), l.judged, l.versions
		l.byKey[f.key()] = known
		l.list = append(l.list, known)
	}
	for point, servers := range pairs {
		known.region[point] = known.region[point].Union(servers)
	}
	known.Follows = known.Follows && f.Follows
	return known
}

// failuresOf returns where Helm stops. Servers that kubeVersion refuses have no part in it.
func (s *session) failuresOf(result *render.Result) []*Failure {
	l := &failureList{session: s, judged: make(region, len(s.helm.Points)), byKey: map[failureKey]*Failure{}}
	var paths []string
	byPath := map[string][]*render.Output{}
	pairs := map[*render.Output]region{}
	for _, c := range result.Cases {
		servers := c.Kube.Intersect(s.accepted)
		if servers.IsEmpty() {
			continue
		}
		l.judged.add(c.Helm, servers)
		for _, o := range c.Outputs {
			if _, met := pairs[o]; !met {
				if byPath[o.Path] == nil {
					paths = append(paths, o.Path)
				}
				byPath[o.Path] = append(byPath[o.Path], o)
				pairs[o] = nil
				if o.Stops() {
					pairs[o] = make(region, len(l.judged))
				}
			}
			if o.Stops() {
				pairs[o].add(c.Helm, servers)
			}
		}
	}
	for _, path := range paths {
		l.addTemplate(byPath[path], pairs)
	}
	// What is missing for one template may be what makes another fail for every version.
	if slices.ContainsFunc(l.list, func(f *Failure) bool { return f.AsksForValue }) {
		for _, f := range l.list {
			f.Follows = f.Follows || f.everywhere && f.Kind == Execution
		}
	}
	return l.list
}

// addTemplate adds the failures among the outputs of one template, of which the first is that of the newest versions.
func (l *failureList) addTemplate(outputs []*render.Output, pairs map[*render.Output]region) {
	finished := slices.DeleteFunc(slices.Clone(outputs), func(o *render.Output) bool { return o.Failure != nil })
	isCommon := func(d render.Demand) bool {
		return !slices.ContainsFunc(finished, func(o *render.Output) bool { return !slices.ContainsFunc(o.Demands, d.IsSame) })
	}
	someVersionPasses := slices.ContainsFunc(finished, func(o *render.Output) bool {
		return !slices.ContainsFunc(o.Demands, func(d render.Demand) bool { return !isCommon(d) })
	})
	for i, o := range outputs {
		for _, d := range o.Demands {
			f := l.demand(o, d)
			f.AsksForValue = !d.IsFault && (isCommon(d) && !d.IsEager || !someVersionPasses)
			// A schema that wants a value where the default is null asks for it, although some versions drop the null.
			f.AsksForValue = f.AsksForValue || d.Chart != nil && !d.IsFault && slices.ContainsFunc(outputs[len(outputs)-1].Demands, d.IsSame)
			f.Follows = l.lacksValues() && !o.ReadsHelmVersion
			l.add(f, pairs[o])
		}
		if o.Failure != nil {
			f := l.add(Failure{
				At: l.model.at(o.Failure.At), Message: o.Failure.Message, Name: o.Failure.Name, Lacks: string(o.Failure.Lacks),
				Follows:   len(o.Demands) > 0 || l.lacksValues() || o.Failure.Origin&srcmap.StandIn != 0,
				OnCluster: o.AsksCluster,
			}, pairs[o])
			f.everywhere = f.everywhere || i == 0 && len(finished) == 0 && o.Failure.Lacks == ""
		}
	}
}

func (l *failureList) demand(o *render.Output, d render.Demand) Failure {
	f := Failure{At: l.model.at(d.At), Kind: Fail, Message: d.Message, Name: d.Name, OnCluster: o.AsksCluster, ReadsHelmVersion: o.ReadsHelmVersion}
	switch {
	case d.Chart != nil:
		f.Kind = Schema
		f.At = l.model.charts[d.Chart].atSchema(d.Pointer)
	case o.Template == nil:
		f.Kind = Merging
	case d.IsRequired:
		f.Kind = Required
	}
	if d.IsEager {
		f.Lacks = render.ShortCircuit
	}
	return f
}
