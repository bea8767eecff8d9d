package matrix

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/strict"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Prerequisites is what a release needs to find in a cluster.
type Prerequisites struct {
	// Components holds the versions of other providers or charts that the release works with, sorted by name.
	// A Requirement's Client is the provider's label, such as ipam-in-cluster, or the chart's name.
	Components []Requirement
	// UpgradeFrom is the oldest release that can be upgraded to this one directly. It is zero if any can.
	UpgradeFrom Version
}

// Prerequisites returns what supports says a release needs. For each component, and for upgradeFrom, the first entry
// that covers the release and has it counts. An upgradeFrom that is not below the release is left out.
func (p *Policy) Prerequisites(release Version) Prerequisites {
	var found Prerequisites
	for _, s := range p.orEmpty().supports {
		if !s.covers(release) {
			continue
		}
		for _, component := range s.needs.Components {
			if !slices.ContainsFunc(found.Components, func(r Requirement) bool { return r.Client == component.Client }) {
				found.Components = append(found.Components, component)
			}
		}
		if from := s.needs.UpgradeFrom; found.UpgradeFrom.IsZero() && (release.IsZero() || from.Compare(release) < 0) {
			found.UpgradeFrom = from
		}
	}
	slices.SortFunc(found.Components, func(a, b Requirement) int { return strings.Compare(a.Client, b.Client) })
	return found
}

var componentName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)

func (p *Policy) readPrerequisites(r *strict.Reader, entry *yamldoc.Node) Prerequisites {
	needs := Prerequisites{UpgradeFrom: strict.Parse(r, entry.Get("upgradeFrom"), parseUpgradeFrom)}
	for key, value := range r.Entries(entry.Get("components")) {
		name := strict.Parse(r, key, p.parseComponentName)
		needs.Components = append(needs.Components, Requirement{Client: name, Versions: strict.Parse(r, value, parseSatisfiable)})
	}
	return needs
}

func parseUpgradeFrom(text string) (Version, error) {
	v, err := ParseVersion(text)
	if _, notRange := ParseSet(text); err != nil && notRange == nil {
		return v, errors.New("upgradeFrom is one version, the oldest that can be upgraded, and not a range")
	}
	return v, err
}

func (p *Policy) parseComponentName(name string) (string, error) {
	if !componentName.MatchString(name) {
		return "", errors.New("a component is named by its provider label, such as cluster-api or ipam-in-cluster, or by its chart's name")
	}
	if _, err := p.matrix.Client(name); err == nil {
		return "", errors.New(name + " is a client, so it belongs under clients")
	}
	return name, nil
}
