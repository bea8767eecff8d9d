package gotmpl

import (
	"slices"
	"text/template/parse"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// Bounds on rendering. Work counts bytes written, and nodeWork for each node.
const (
	nodeWork       = 32
	renderingWork  = 2 * limits.FileBytes // for one rendering
	coveringWork   = 4 * limits.FileBytes // for all that are needed to take each arm
	singleWork     = 12 << 20             // for those that change one condition at a time
	mostRenderings = 400
)

// errTooLarge says that calls among a file's templates multiply past any sensible size.
const errTooLarge = limits.Error("the template renders to more than the limit for a file")

// Options say how to render.
type Options struct {
	StandIn string // the start of each word that stands for an action
	// VersionTest recognises a call that tests a version. The caller numbers up to 64 versions, and the mask has
	// one bit set for each version in which the call is true. There is at least one argument, and each is
	// a constant's text, the last ".Name" of a field, or empty.
	VersionTest func(function string, arguments []string) (versionMask uint64, isTest bool)
}

// Renderings are the texts that a template can give. In the first, conditions hold wherever they can.
type Renderings struct {
	Texts       []srcmap.Text
	Shapes      map[int]Shape // by the start of the action behind a stand-in
	VersionMask uint64        // the versions in which the outer guards can hold
	// Covering is how many of the first Texts take every arm between them. The count of the rest depends on the file's size.
	Covering int
	// Incomplete is set if the bounds on work left some arm of a branch out.
	Incomplete bool

	arms   []*arm
	causes map[Subset][]*arm
}

// arm is one side of an if, with or range. A missing else is an arm too.
type arm struct {
	branch      *parse.BranchNode
	goal        *goal
	taken       Subset
	versionMask uint64
	tried       bool
}

type armKey struct {
	branch *parse.BranchNode
	first  bool
}

type renderer struct {
	template *Template
	options  Options
	defined  map[string]*parse.Tree
	guards   map[*parse.BranchNode]bool
	given    []*goal // the guards' conditions
	byKey    map[armKey]*arm
	result   *Renderings
	spent    int
}

// Render takes each arm of each branch at least once, runs each loop twice, and takes outer guards as true.
// It first reaches as many arms at once as it can, so that the count of renderings follows the depth of the
// template. Then, while that is cheap, it changes one condition at a time. The template must have no Error.
func (t *Template) Render(options Options) (*Renderings, error) {
	if options.VersionTest == nil {
		options.VersionTest = func(string, []string) (uint64, bool) { return 0, false }
	}
	r := &renderer{template: t, options: options, defined: map[string]*parse.Tree{}, guards: t.guards()}
	for _, tree := range t.Trees[1:] {
		r.defined[tree.Name] = tree
	}
	// The first run only finds the guards' conditions, which an earlier branch may test too.
	for range 1 + min(len(r.guards), 1) {
		r.byKey = map[armKey]*arm{}
		r.result = &Renderings{Shapes: map[int]Shape{}, VersionMask: allVersions, causes: map[Subset][]*arm{}}
		if err := r.run(r.assume()); err != nil {
			return nil, err
		}
	}
	if err := r.cover(); err != nil {
		return nil, err
	}
	r.result.Covering = len(r.result.Texts)
	return r.result, r.changeOneAtATime()
}

func (r *renderer) assume() *assumptions {
	a := newAssumptions()
	for _, g := range r.given {
		a.reach(g)
	}
	return a
}

func (r *renderer) run(assumed *assumptions) error {
	root := unknown(rootSymbol)
	e := &execution{
		renderer: r, assumed: assumed, number: len(r.result.Texts), versionMask: allVersions,
		variables: map[string][]value{"$": {root}},
	}
	r.given = nil
	e.list(r.template.Root.Root, root)
	if e.work > renderingWork {
		return errTooLarge
	}
	r.result.Texts = append(r.result.Texts, e.out.Text())
	r.spent += e.work
	return nil
}

func (r *renderer) armOf(b *parse.BranchNode, g *goal) *arm {
	key := armKey{b, g.want}
	if r.byKey[key] == nil {
		r.byKey[key] = &arm{branch: b, goal: g}
		r.result.arms = append(r.result.arms, r.byKey[key])
	}
	return r.byKey[key]
}

func (r *renderer) cover() error {
	for {
		assumed := r.assume()
		hasGoal := false // the assumptions lead to an arm that no rendering has taken
		for _, a := range r.result.arms {
			if a.taken.Count() > 0 || a.tried {
				continue
			}
			// An arm that cannot be reached before anything else is assumed can never be.
			reached := assumed.reach(a.goal)
			a.tried = reached || !hasGoal
			hasGoal = hasGoal || reached
		}
		r.result.Incomplete = hasGoal && r.exhausted(coveringWork)
		if !hasGoal || r.result.Incomplete {
			return nil
		}
		if err := r.run(assumed); err != nil {
			return err
		}
	}
}

func (r *renderer) exhausted(work int) bool {
	return r.spent > work || len(r.result.Texts) >= mostRenderings
}

// changeOneAtATime renders once for each arm with only that arm's conditions changed. That finds faults which need
// one condition without another, and shows which condition causes a fault.
func (r *renderer) changeOneAtATime() error {
	seen := map[symbol]bool{}
	for _, a := range slices.Clone(r.result.arms) {
		if r.exhausted(singleWork) {
			break
		}
		if assumed := r.assume(); !a.taken.Has(0) && assumed.reach(a.goal) && !seen[assumed.digest()] {
			seen[assumed.digest()] = true
			if err := r.run(assumed); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *assumptions) digest() symbol {
	sum := symbol(a.versionMask)
	for s, truth := range a.truths {
		if truth {
			s = s.named("true")
		}
		sum += s
	}
	return sum
}
