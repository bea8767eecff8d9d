package matrix

import (
	"fmt"
	"strings"
)

// Requirement names versions of a client that must work.
type Requirement struct {
	Client   string
	Versions Set
	// Exact is the one version that was named, with the text it was written in. It is zero for a range.
	Exact Version
}

// ParseRequirement reads NAME@VERSION or NAME@RANGE, and refuses a range that nothing satisfies.
func ParseRequirement(text string) (Requirement, error) {
	name, versions, found := strings.Cut(text, "@")
	if !found || name == "" {
		return Requirement{}, fmt.Errorf("%q is not NAME@VERSION or NAME@RANGE", text)
	}
	r := Requirement{Client: strings.TrimSpace(name)}
	if exact, err := parseBound(versions); err == nil {
		r.Exact, r.Versions = exact, Exactly(exact)
		return r, nil
	}
	var err error
	if r.Versions, err = ParseSet(versions); err != nil {
		return Requirement{}, fmt.Errorf("%s: %w", name, err)
	}
	if r.Versions.IsEmpty() {
		return Requirement{}, fmt.Errorf("%s: no version satisfies %q", name, versions)
	}
	return r, nil
}
