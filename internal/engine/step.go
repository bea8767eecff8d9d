package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
)

// describeStep names the previous release, and says where a comparison with it proves less than it seems to.
func (r *Run) describeStep(report *result.Report) {
	from, to := r.Previous.Version, r.Set.Version
	if !from.IsZero() {
		report.Previous = from.Text()
	}
	notice := func(format string, args ...any) {
		report.Notices = append(report.Notices, fmt.Sprintf(format, args...))
	}
	switch {
	case from.IsZero() || to.IsZero():
		notice("the step from the previous release counts as a patch; give --release and --previous-release if it is not")
	case from.Compare(to) > 0:
		notice("the previous release %s is above %s; are they swapped?", from.Text(), to.Text())
	}
	if !r.request.Gate {
		return
	}
	earlier, later := selfNamed(r.Previous), selfNamed(r.Set)
	switch {
	case sameFiles(r.Previous, r.Set) && from.Compare(to) == 0:
		notice("the release was compared with itself, so no change was checked; name an earlier release as the previous one")
	case sameFiles(r.Previous, r.Set):
		notice("the files are identical to those of the previous release")
	case len(earlier) > 0 && len(later) > 0 && !slices.ContainsFunc(later, func(name string) bool { return slices.Contains(earlier, name) }):
		notice("the previous release is %s, and this is %s; the comparison holds only if one replaces the other",
			strings.Join(earlier, ", "), strings.Join(later, ", "))
	case len(later) == 0 && shareNoObject(r.Previous, r.Set):
		notice("the previous release has no object in common with this one; is it a release of the same project?")
	case !to.IsZero() && from.Compare(to) == 0 && r.request.Reused == "":
		notice("the previous release has the same version, %s, and other files", to.Text())
	}
}

// selfNamed describes the units that state their own name and version, as in "the chart heron".
func selfNamed(set *artifact.Set) []string {
	var names []string
	for _, u := range set.Units {
		if u.Format != nil && u.Format.About().OwnVersion && u.Name != "" {
			names = append(names, "the "+u.Format.About().Name+" "+u.Name)
		}
	}
	return names
}

func sameFiles(a, b *artifact.Set) bool {
	return slices.EqualFunc(a.Files, b.Files, func(x, y *artifact.File) bool { return x.Source == y.Source })
}

// shareNoObject reports whether both sets have objects, and none of the same kind and name.
func shareNoObject(a, b *artifact.Set) bool {
	known := map[[2]string]bool{}
	for o := range a.Objects() {
		known[[2]string{o.Kind, o.Name}] = true
	}
	hasObjects := false
	for o := range b.Objects() {
		if known[[2]string{o.Kind, o.Name}] {
			return false
		}
		hasObjects = true
	}
	return hasObjects && len(known) > 0
}
