package kops

import (
	"regexp"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/compatctl/compatctl/matrix"
)

var (
	bareNot    = regexp.MustCompile(`!([^=])`)
	finalBound = regexp.MustCompile(`(>=|<)\d+\.\d+\.\d+`)
)

// Coverage returns, by Addon.Key, the Kubernetes versions for which some entry is meant.
func Coverage(addons []*Addon) map[string]matrix.Set {
	covered := map[string]matrix.Set{}
	for _, a := range addons {
		covered[a.Key()] = covered[a.Key()].Union(a.Kubernetes)
	}
	return covered
}

// parseAddonRange reads a kubernetesVersion. It is valid if the semver library that kops uses accepts it.
// kops cuts the pre-release part off the server's version, so each pre-release goes with its release.
func parseAddonRange(text string) (versions matrix.Set, bad bool) {
	if text == "" {
		return matrix.All(), false
	}
	if _, err := semver.ParseRange(text); err != nil {
		return matrix.Set{}, true
	}
	versions, err := matrix.ParseSet(bareNot.ReplaceAllString(strings.TrimSpace(text), "!=$1"))
	if err == nil {
		versions, err = matrix.ParseSet(finalBound.ReplaceAllString(versions.Finals().String(), "$0-0"))
	}
	return versions, err != nil
}
