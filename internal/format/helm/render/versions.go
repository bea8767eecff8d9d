package render

import (
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/compatctl/compatctl/internal/syntax/tmplexec"
	"github.com/compatctl/compatctl/matrix"
)

// Mask is a set of the Points of one Versions.
type Mask = tmplexec.Mask

// Versions are the versions of one client for which charts are rendered. It is safe for concurrent use.
type Versions struct {
	Client *matrix.Client
	// Points are the known releases, each of which stands for all versions up to the next, and then the builds that
	// were asked for and may differ from those: a patch that the data does not list, a vendor's suffix, another Go.
	Points []matrix.Version
	All    Mask

	releases int // how many of Points are known releases
	mutex    sync.Mutex
	masks    map[string]Mask
	sets     map[Mask]matrix.Set
	apis     func() map[string]Mask
}

// NewVersions returns the known releases of a client, and the builds among asked.
func NewVersions(client *matrix.Client, asked []matrix.Version) *Versions {
	known := client.Releases()
	isSpecial := func(v matrix.Version) bool {
		_, listed := slices.BinarySearchFunc(known, v, matrix.Version.Compare)
		return !listed || !v.Go().IsZero() || strings.ContainsAny(v.Text(), "-+")
	}
	special := slices.DeleteFunc(slices.Clone(asked), func(v matrix.Version) bool { return !isSpecial(v) })
	// A plain release that is asked for beside a build of it must still be judged.
	builds := slices.DeleteFunc(slices.Clone(asked), func(v matrix.Version) bool {
		return !client.Known().Contains(v) || !slices.ContainsFunc(special, func(w matrix.Version) bool {
			return client.JudgedAs(w).Compare(client.JudgedAs(v)) == 0
		})
	})
	builds = builds[:min(len(builds), tmplexec.MostVersions/8)]
	known = known[max(0, len(known)+len(builds)-tmplexec.MostVersions):]
	v := &Versions{Client: client, Points: slices.Concat(known, builds), releases: len(known), masks: map[string]Mask{}, sets: map[Mask]matrix.Set{}}
	v.All = v.Where(func(matrix.Version) bool { return true })
	v.apis = sync.OnceValue(v.servedAPIs)
	return v
}

// Where returns the points that pass a test.
func (v *Versions) Where(test func(matrix.Version) bool) Mask {
	var mask Mask
	for i, point := range v.Points {
		if test(point) {
			mask = mask.With(i)
		}
	}
	return mask
}

// In returns the points that are in a set.
func (v *Versions) In(set matrix.Set) Mask {
	return v.Where(func(point matrix.Version) bool { return set.Contains(v.Client.JudgedAs(point)) })
}

// Of returns the points that stand for some versions.
func (v *Versions) Of(versions ...matrix.Version) Mask {
	var mask Mask
	for _, version := range versions {
		point := slices.IndexFunc(v.Points[v.releases:], func(build matrix.Version) bool { return build == version })
		if point >= 0 {
			mask = mask.With(v.releases + point)
			continue
		}
		point, listed := slices.BinarySearchFunc(v.Points[:v.releases], version, matrix.Version.Compare)
		if !listed {
			point = max(point-1, 0)
		}
		mask = mask.With(point)
	}
	return mask
}

// Releases returns the points of the known releases.
func (v *Versions) Releases() Mask {
	var mask Mask
	for point := range v.releases {
		mask = mask.With(point)
	}
	return mask
}

// Accepted returns the servers that a chart's kubeVersion lets through, or all if it lets none through.
func (v *Versions) Accepted(kubeVersion string) Mask {
	constraint, err := semver.NewConstraint(kubeVersion)
	if err != nil {
		return v.All
	}
	accepted := v.Where(func(point matrix.Version) bool {
		return constraint.Check(semver.New(point.Major(), point.Minor(), point.Patch(), "", ""))
	})
	if accepted.IsEmpty() {
		return v.All
	}
	return accepted
}

// With returns the points that have a capability. If it depends on Go, a build's own Go counts where that is known.
func (v *Versions) With(capability string) Mask {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	mask, known := v.masks[capability]
	if known {
		return mask
	}
	official := v.Client.With(capability)
	mask = v.Where(func(point matrix.Version) bool {
		if !point.Go().IsZero() {
			fact, _ := v.Client.Fact(point, "go."+capability)
			if needed, err := matrix.ParseSet(fact); err == nil {
				return needed.Contains(point.Go())
			}
		}
		return official.Contains(v.Client.JudgedAs(point))
	})
	v.masks[capability] = mask
	return mask
}

// Set returns the versions for which some points stand.
func (v *Versions) Set(mask Mask) matrix.Set {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	set, known := v.sets[mask]
	if known {
		return set
	}
	for i := range v.releases {
		switch {
		case mask.Has(i) && (i == 0 || !mask.Has(i-1)):
			set = set.Union(v.from(i))
		case !mask.Has(i) && i > 0 && mask.Has(i-1):
			set = set.Minus(v.from(i))
		}
	}
	var builds, included matrix.Set
	for i := v.releases; i < len(v.Points); i++ {
		build := matrix.Exactly(v.Points[i]).Union(matrix.Exactly(v.Client.JudgedAs(v.Points[i])))
		builds = builds.Union(build)
		if mask.Has(i) {
			included = included.Union(build)
		}
	}
	v.sets[mask] = set.Minus(builds).Union(included)
	return v.sets[mask]
}

// from returns the versions from a known release on. The first of a series takes in its pre-releases.
func (v *Versions) from(point int) matrix.Set {
	release := v.Points[point]
	switch {
	case point == 0:
		return matrix.All()
	case release.Patch() > 0:
		return matrix.AtLeast(release)
	}
	set, _ := matrix.ParseSet(">=" + release.String() + "-0") // the String of a final release always parses
	return set
}

// reported returns a version as the program itself prints it.
func reported(v matrix.Version) string {
	if text := strings.TrimSuffix(v.Text(), "+"); strings.ContainsAny(text, "-+") {
		return "v" + strings.TrimPrefix(text, "v")
	}
	return v.String()
}
