package diff

import (
	"maps"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/immutable"
	"github.com/compatctl/compatctl/matrix"
)

// pair is an object, and the one that it is applied over.
type pair struct {
	old, object *artifact.Object
	update      artifact.Update
	scope       *Scope
	guessed     bool                 // it moved between units, or several old objects could be meant
	byHelm      bool                 // it is in a chart that is released by itself, so that Helm is its usual installer
	live        *artifact.LiveObject // set if old was read from a cluster
}

// Scope says in which upgrades a change happens.
type Scope struct {
	// Variants are copies of variants of the current release, without documents. Each has only those
	// versions for which the previous release gave the other side of the change.
	Variants []*artifact.Variant
}

// identity is what makes an object the same one to a cluster.
type identity struct{ groupKind, namespace, name string }

// identify returns false for an object that gets a new name each time, or has none.
func identify(o *artifact.Object, v *artifact.Variant) (identity, bool) {
	id := identity{groupKind: immutable.GroupKind(o.APIVersion, o.Kind), name: metadataText(o, "name")}
	if !immutable.IsClusterScoped(o.APIVersion, o.Kind) {
		id.namespace = metadataText(o, "namespace")
		if id.namespace == "" {
			id.namespace = v.Namespace
		}
	}
	// A variable has the same value in both releases. Other dummy values may be random, or the time.
	f := o.Document.File
	isRandom := o.Document.HasDummyValue(o.Node.Get("metadata", "name")) && f.Template == nil && !f.HasBranches()
	return id, o.Name != "" && !isRandom
}

// metadataText returns a metadata field. For a dummy value it returns the source text, since all dummy values are equal.
func metadataText(o *artifact.Object, key string) string {
	n := o.Node.Get("metadata", key)
	if o.Document.HasDummyValue(n) {
		return o.Document.Show(n)
	}
	return n.Text()
}

// member is an object in one variant.
type member struct {
	identity

	object  *artifact.Object
	variant *artifact.Variant
}

// membersOf leaves out cluster templates, since what they make is not upgraded with the release.
// Of objects that repeat in a file it keeps the first.
func membersOf(v *artifact.Variant) []member {
	type inFile struct {
		identity

		file *artifact.File
	}
	var members []member
	listed := map[inFile]bool{}
	for _, d := range v.Documents {
		if d.Unreadable || d.File.Role == capi.ClusterTemplate {
			continue
		}
		for _, o := range d.Objects {
			if id, named := identify(o, v); named && !listed[inFile{id, d.File}] {
				listed[inFile{id, d.File}] = true
				members = append(members, member{id, o, v})
			}
		}
	}
	return members
}

// members returns the objects of all variants: the plain install first, and bundles last, so that a change
// is reported at the most useful place.
func (r *release) members() []member {
	var all []member
	for u := range r.AllUnits() {
		for _, v := range u.Variants {
			all = append(all, membersOf(v)...)
		}
	}
	rank := func(m member) int {
		if r.bundles[m.object.Document.File.Path] {
			return int(artifact.Conditional) + 1
		}
		return int(m.variant.Use)
	}
	slices.SortStableFunc(all, func(a, b member) int { return rank(a) - rank(b) })
	return all
}

func byIdentity(members []member) map[identity][]member {
	index := map[identity][]member{}
	for _, m := range members {
		index[m.identity] = append(index[m.identity], m)
	}
	return index
}

// pairing finds what each object is applied over.
type pairing struct {
	*comparison

	pairs     []*pair
	byObjects map[[2]*artifact.Object]*pair
	overlaps  map[artifact.Step]*artifact.Variant
}

func (c *comparison) pairObjects() []*pair {
	p := &pairing{comparison: c, byObjects: map[[2]*artifact.Object]*pair{}, overlaps: map[artifact.Step]*artifact.Variant{}}
	for u := range c.after.AllUnits() {
		p.followSteps(u.Steps)
	}
	rest := slices.DeleteFunc(slices.Clone(c.after.all), func(m member) bool { return len(m.variant.Unit.Steps) > 0 })
	taken := map[member]bool{}
	for _, matches := range []func(old, m member) bool{p.inSameFile, p.inSameVariant, inPlainInstalls} {
		rest = p.match(rest, taken, matches)
	}
	return p.pairs
}

func (p *pairing) followSteps(steps []artifact.Step) {
	before, after := map[*artifact.Variant]map[identity][]member{}, map[*artifact.Variant][]member{}
	for _, step := range steps {
		if p.overlap(step.From, step.To) == nil {
			continue
		}
		if before[step.From] == nil {
			before[step.From] = byIdentity(membersOf(step.From))
		}
		if after[step.To] == nil {
			after[step.To] = membersOf(step.To)
		}
		for _, m := range after[step.To] {
			if olds := before[step.From][m.identity]; len(olds) > 0 {
				p.add(sameFileOrFirst(olds, m), m, false)
			}
		}
	}
}

func sameFileOrFirst(olds []member, m member) member {
	return olds[max(0, slices.IndexFunc(olds, func(old member) bool { return old.object.Document.File.Name == m.object.Document.File.Name }))]
}

// match pairs members with the old ones that no closer match has taken, and returns those that found none.
// So a new file beside one that still has the object succeeds nothing.
func (p *pairing) match(members []member, taken map[member]bool, matches func(old, m member) bool) (rest []member) {
	used := map[member]bool{}
	for _, m := range members {
		olds := slices.DeleteFunc(slices.Clone(p.before.byIdentity[m.identity]), func(old member) bool {
			return taken[old] || !matches(old, m) || p.overlap(old.variant, m.variant) == nil
		})
		if len(olds) == 0 {
			rest = append(rest, m)
		}
		for _, old := range olds {
			used[old] = true
			// A bundle repeats what the provider's own file has.
			if file := old.object.Document.File; file == olds[0].object.Document.File || !p.before.bundles[file.Path] {
				p.add(old, m, !p.inSameUnit(old, m) || file != olds[0].object.Document.File && old.variant == olds[0].variant)
			}
		}
	}
	maps.Copy(taken, used)
	return rest
}

func (p *pairing) inSameFile(old, m member) bool {
	from, to := old.object.Document.File, m.object.Document.File
	return p.inSameVariant(old, m) && (p.earlier[to] == from || to.Name == from.Name)
}

func (p *pairing) inSameVariant(old, m member) bool {
	return p.inSameUnit(old, m) && old.variant.Label == m.variant.Label
}

func inPlainInstalls(old, m member) bool {
	return old.variant.Use == artifact.Required && m.variant.Use == artifact.Required
}

// inSameUnit goes by the name, unless there is only one unit on each side.
func (p *pairing) inSameUnit(old, m member) bool {
	from, to := old.variant.Unit, m.variant.Unit
	return from.Name == to.Name && from.Format == to.Format || p.before.installable == 1 && p.after.installable == 1
}

func (p *pairing) add(old, m member, guessed bool) {
	variant := p.overlap(old.variant, m.variant)
	if variant == nil {
		return
	}
	key := [2]*artifact.Object{old.object, m.object}
	if p.byObjects[key] == nil {
		p.byObjects[key] = &pair{old: old.object, object: m.object, update: m.variant.UpdateOf(m.object), scope: &Scope{}, guessed: guessed}
		p.byObjects[key].byHelm = len(m.variant.Unit.Steps) > 0 && slices.Contains(p.after.Units, m.variant.Unit)
		p.pairs = append(p.pairs, p.byObjects[key])
	}
	scope := p.byObjects[key].scope
	scope.Variants = append(scope.Variants, variant)
}

// overlap returns a variant for Scope, or nil if no client versions give both.
func (p *pairing) overlap(from, to *artifact.Variant) *artifact.Variant {
	step := artifact.Step{From: from, To: to}
	if known, found := p.overlaps[step]; found {
		return known
	}
	both := &artifact.Variant{Label: to.Label, Use: max(from.Use, to.Use), Unit: to.Unit, Number: to.Number, Versions: map[string]matrix.Set{}}
	for _, v := range []*artifact.Variant{from, to} {
		for client, versions := range v.Versions {
			both.Versions[client] = both.VersionsOf(client).Intersect(versions)
		}
		if v.AppliedTo != nil {
			both.Versions[kube.Client] = both.VersionsOf(kube.Client).Intersect(v.AppliedTo(nil))
		}
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(both.Versions)), matrix.Set.IsEmpty) {
		both = nil
	}
	p.overlaps[step] = both
	return both
}
