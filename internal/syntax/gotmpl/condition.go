package gotmpl

type operator uint8

const (
	opTrue    operator = iota
	opTruthy           // the value is not empty
	opEquals           // the value is one constant, and so no other
	opVersion          // see Options.VersionTest
	opNot
	opAnd
	opOr
)

// condition is a formula over unknown values. Branches that test the same value agree through it.
type condition struct {
	operator    operator
	value       symbol
	constant    symbol
	versionMask uint64
	left, right *condition
	size        int
}

var always = &condition{}

func negate(c *condition) *condition { return &condition{operator: opNot, left: c, size: c.size + 1} }

func join(o operator, left, right *condition) *condition {
	return &condition{operator: o, left: left, right: right, size: left.size + right.size + 1}
}

func known(truth bool) *condition {
	if truth {
		return always
	}
	return negate(always)
}

const allVersions = ^uint64(0)

// possibleIn returns the versions in which the condition can come out as wanted.
func (c *condition) possibleIn(want bool) uint64 {
	switch {
	case c.operator == opVersion && want:
		return c.versionMask
	case c.operator == opVersion:
		return ^c.versionMask
	case c.operator == opNot:
		return c.left.possibleIn(!want)
	case c.right == nil:
		return allVersions
	case (c.operator == opAnd) == want:
		return c.left.possibleIn(want) & c.right.possibleIn(want)
	}
	return c.left.possibleIn(want) | c.right.possibleIn(want)
}

// goal is an outcome of a condition, with the outcomes that lead to it.
type goal struct {
	condition *condition
	want      bool
	outer     *goal
}

// assumptions is what one rendering takes the unknown values to be.
type assumptions struct {
	truths      map[symbol]bool
	equals      map[symbol]bool // values that have been given a constant
	versionMask uint64
	steps       int
}

// searchSteps bounds the backtracking for one goal.
const searchSteps = 5000

func newAssumptions() *assumptions {
	return &assumptions{truths: map[symbol]bool{}, equals: map[symbol]bool{}, versionMask: allVersions}
}

// reach adds what a goal needs. If that contradicts what is there, it changes nothing and returns false.
func (a *assumptions) reach(g *goal) bool {
	a.steps = searchSteps
	return a.reachFrom(g)
}

func (a *assumptions) reachFrom(g *goal) bool {
	return g == nil || a.assume(g.condition, g.want, func() bool { return a.reachFrom(g.outer) })
}

// assume tries each way to give c the wanted outcome, and keeps the first with which rest succeeds.
func (a *assumptions) assume(c *condition, want bool, rest func() bool) bool {
	a.steps--
	if a.steps < 0 {
		return false
	}
	switch c.operator {
	case opTrue:
		return want && rest()
	case opTruthy:
		return set(a.truths, c.value, want, rest)
	case opEquals:
		return a.assumeEquals(c, want, rest)
	case opVersion:
		before := a.versionMask
		a.versionMask &= c.possibleIn(want)
		if a.versionMask != 0 && rest() {
			return true
		}
		a.versionMask = before
		return false
	case opNot:
		return a.assume(c.left, !want, rest)
	default:
		if (c.operator == opAnd) == want {
			return a.assume(c.left, want, func() bool { return a.assume(c.right, want, rest) })
		}
		return a.assume(c.left, want, rest) || a.assume(c.right, want, rest)
	}
}

func (a *assumptions) assumeEquals(c *condition, want bool, rest func() bool) bool {
	pair := c.value.with(c.constant)
	if _, decided := a.truths[pair]; decided || !want {
		return set(a.truths, pair, want, rest)
	}
	return !a.equals[c.value] && set(a.truths, pair, true, func() bool {
		return set(a.truths, c.value, true, func() bool { return set(a.equals, c.value, true, rest) })
	})
}

func set(facts map[symbol]bool, s symbol, want bool, rest func() bool) bool {
	if have, decided := facts[s]; decided {
		return have == want && rest()
	}
	facts[s] = want
	if rest() {
		return true
	}
	delete(facts, s)
	return false
}
