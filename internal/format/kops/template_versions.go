package kops

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

// versionMask gives each Kubernetes release one bit, which is how the renderer knows it. So a branch that
// tests the cluster's version is rendered and judged only for the versions that take it.
type versionMask []matrix.Version

const maskBits = 64

// tester returns a caching form of tested, since every rendering makes the same calls.
func (m versionMask) tester() func(string, []string) (uint64, bool) {
	answers := map[string]uint64{}
	return func(function string, arguments []string) (uint64, bool) {
		key := function + " " + strings.Join(arguments, " ")
		bits, tests := answers[key]
		if !tests {
			bits, tests = m.tested(function, arguments)
			if tests {
				answers[key] = bits
			}
		}
		return bits, tests
	}
}

// tested returns the releases for which one of kops' version tests is true.
func (m versionMask) tested(function string, arguments []string) (bits uint64, tests bool) {
	operator, tests := map[string]string{"IsKubernetesGTE": ">=", "IsKubernetesLT": "<"}[function]
	tests = tests || function == "semverCompare" && arguments[len(arguments)-1] == ".KubernetesVersion"
	if !tests || len(m) > maskBits {
		return 0, false
	}
	versions, err := matrix.ParseSet(operator + arguments[0])
	for i, v := range m {
		switch both := versions.Intersect(series(v)).Finals(); {
		case both.Equal(series(v).Finals()):
			bits |= 1 << i
		case !both.IsEmpty():
			return 0, false // the test depends on the patch version
		}
	}
	if bits>>(len(m)-1) == 1 {
		bits |= ^uint64(0) << len(m) // the spare bits are later releases
	}
	return bits, err == nil
}

// versions converts a mask back into a set of versions.
func (m versionMask) versions(bits uint64) matrix.Set {
	versions := matrix.All()
	for i, v := range m[:min(len(m), maskBits)] {
		if bits>>i&1 == 0 {
			versions = versions.Minus(series(v))
			if i == len(m)-1 {
				versions = versions.Minus(matrix.AtLeast(v))
			}
		}
	}
	return versions
}

func series(v matrix.Version) matrix.Set {
	s, _ := matrix.ParseSet(fmt.Sprintf("%d.%d.x", v.Major(), v.Minor())) // always a range
	return s
}
