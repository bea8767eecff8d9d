package helm

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/Masterminds/semver/v3"

	"github.com/compatctl/compatctl/internal/format/helm/render"
	"github.com/compatctl/compatctl/matrix"
)

// constraint is a range as Helm evaluates it, with the library that Helm uses.
type constraint struct {
	text   string
	parsed *semver.Constraints
}

func parseConstraint(text string) (constraint, error) {
	parsed, err := semver.NewConstraint(text)
	return constraint{text, parsed}, err
}

// accepts judges a version with its suffix, as today's Helm does.
func (c constraint) accepts(version string) bool {
	v, err := semver.NewVersion(version)
	return err == nil && c.parsed.Check(v)
}

var bound = regexp.MustCompile(`(\d{1,8})(?:\.(\d{1,8}))?(?:\.(\d{1,8}))?`)

// acceptsTermByTerm judges a version with its suffix, as an older Helm does.
func (c constraint) acceptsTermByTerm(version string) bool {
	v, err := semver.NewVersion(version)
	return err == nil && render.AcceptsTermByTerm(c.text, v)
}

// edges returns, in order, every final release at which the constraint can turn from false to true or back.
func (c constraint) edges() []matrix.Version {
	edges := []matrix.Version{release(0, 0, 0)}
	for _, parts := range bound.FindAllStringSubmatch(c.text, -1) {
		var n [3]uint64
		for i := range n {
			n[i], _ = strconv.ParseUint(parts[i+1], 10, 64) // a missing number is 0
		}
		edges = append(edges, release(n[0], n[1], n[2]), release(n[0], n[1], n[2]+1), release(n[0], n[1]+1, 0), release(n[0]+1, 0, 0))
	}
	slices.SortFunc(edges, matrix.Version.Compare)
	return slices.Compact(edges)
}

func release(major, minor, patch uint64) matrix.Version {
	v, _ := matrix.ParseVersion(fmt.Sprintf("%d.%d.%d", major, minor, patch)) // three numbers always parse
	return v
}

// versions returns what the constraint accepts. Pre-releases count only if they are among those asked for.
func (c constraint) versions(asked []matrix.Version) matrix.Set {
	var accepted matrix.Set
	for i, edge := range c.edges() {
		from := matrix.AtLeast(edge)
		if i == 0 {
			from = matrix.All()
		}
		accepted = put(accepted, from, c.accepts(edge.String()))
	}
	for _, v := range asked {
		if v.IsPrerelease() {
			accepted = put(accepted, matrix.Exactly(v), c.accepts(v.String()))
		}
	}
	return accepted
}

func put(set, part matrix.Set, in bool) matrix.Set {
	if in {
		return set.Union(part)
	}
	return set.Minus(part)
}

var suffix = regexp.MustCompile(`(\w)-[\w.-]+`)

func (c constraint) withoutSuffixes() string { return suffix.ReplaceAllString(c.text, "$1") }

func isSemver(text string) bool {
	_, err := semver.NewVersion(text)
	return err == nil
}
