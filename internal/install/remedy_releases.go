package install

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/rules/installing"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

// Bounds on the releases that are tried for each provider that needs another: from a server, and from a folder.
const (
	remoteTries = 16
	localTries  = 64
)

// otherReleases finds the newest provider releases that work with this clusterctl. It replaces one provider at
// a time, the core first, and judges the whole command line that results.
func (in *installer) otherReleases(ctx context.Context, refused *attempt) result.Remedy {
	request, current, searched := in.request, refused, map[string]bool{}
	why, mixed := "", ""
	for blamed := current.blamed(searched); blamed != nil; blamed = current.blamed(searched) {
		if blamed.Label == capi.CoreLabel && len(searched) > 0 {
			// The other providers were chosen to match the core provider that is now being replaced, so start again.
			current, searched = refused, map[string]bool{}
			blamed = refused.plan.Releases[0]
		}
		group := current.plan.ReleasedWith(blamed)
		wasSearched := maps.Clone(searched)
		searched[blamed.Label] = true
		tag := group[0].Tag
		var err error
		if !in.canFollowCore(ctx, current, blamed, group) {
			for _, release := range group {
				searched[release.Label] = true
			}
			tag, err = in.newestWorking(ctx, current, group)
		}
		if tag == "" && errors.Is(err, clusterctl.ErrNoRelease) && len(group) > 1 {
			// A mirror may hold no version of all three. Then different versions are better than no way out.
			mixed = "; the repositories have no working version of both the core and the kubeadm providers"
			for _, release := range group {
				searched[release.Label] = wasSearched[release.Label] || release == blamed
			}
			group = []*clusterctl.Release{blamed}
			tag, err = in.newestWorking(ctx, current, group)
		}
		if err != nil {
			why = ": " + err.Error()
		}
		if tag == "" {
			continue
		}
		args := current.plan.Pinned(group, tag)
		if request.Command, err = clusterctl.Parse(args); err == nil {
			current, err = in.try(ctx, request)
		}
		if err != nil {
			why = ": " + err.Error()
			break
		}
		if current.works() {
			return result.Remedy{
				Text:    fmt.Sprintf("keep %s, and install the newest releases that were found to work with it%s%s", request.Client, current.unsetSuffix(), mixed),
				Command: shellLine(append([]string{in.Command[0]}, args...)),
			}
		}
	}
	return result.Remedy{Text: fmt.Sprintf("no provider releases were found that work with %s%s", request.Client, why)}
}

// blamed returns the first release with a fault that has not been searched. If all have, it may be the
// core provider that does not admit them. It returns nil when nothing is left to try.
func (a *attempt) blamed(searched map[string]bool) *clusterctl.Release {
	isMismatchedCore := func(r *clusterctl.Release) bool { return a.hasContractMismatch() && r.Label == capi.CoreLabel }
	for _, suspect := range []func(*clusterctl.Release) bool{a.hasFaultIn, isMismatchedCore} {
		for _, release := range a.plan.Releases {
			if !searched[release.Label] && suspect(release) {
				return release
			}
		}
	}
	return nil
}

func (a *attempt) hasFaultIn(r *clusterctl.Release) bool {
	return slices.ContainsFunc(a.faults(), func(f result.Finding) bool { return r.Holds(f.File) })
}

func (a *attempt) hasContractMismatch() bool {
	return slices.ContainsFunc(a.faults(), func(f result.Finding) bool { return f.Rule == installing.ContractMismatch.ID })
}

// newestWorking returns a version at which all of a group of providers work, or "".
func (in *installer) newestWorking(ctx context.Context, refused *attempt, group []*clusterctl.Release) (string, error) {
	tags, failure := refused.plan.Candidates(ctx, group[0])
	// The core provider may be fine by itself, and still not admit another provider.
	if refused.hasContractMismatch() {
		tags = slices.DeleteFunc(tags, func(tag string) bool { return tag == group[0].Tag })
	}
	tries := remoteTries
	if group[0].IsLocal() {
		tries = localTries
	}
	best, untried := searchReleases(tags, tries, func(tag string) bool {
		works, err := in.worksAt(ctx, refused.plan, group, tag)
		if err != nil {
			failure = err
		}
		return works
	})
	switch {
	case best != "":
		return best, nil
	case untried > 0:
		return "", fmt.Errorf("%d of the %d releases of %s were not tried, and one of those may", untried, len(tags), group[0].Label)
	}
	return "", failure
}

// canFollowCore reports whether a kubeadm provider's fault goes away at the version of a core provider that has none.
func (in *installer) canFollowCore(ctx context.Context, refused *attempt, blamed *clusterctl.Release, group []*clusterctl.Release) bool {
	core := group[0]
	if core.Label != capi.CoreLabel || core == blamed || core.Tag == blamed.Tag || refused.hasFaultIn(core) {
		return false
	}
	works, _ := in.worksAt(ctx, refused.plan, group, core.Tag) // the search that follows meets the same error
	return works
}

func (in *installer) worksAt(ctx context.Context, plan *clusterctl.Plan, group []*clusterctl.Release, tag string) (bool, error) {
	trial, err := plan.Only(ctx, group, tag)
	if err != nil {
		return false, err
	}
	tried, err := in.judge(ctx, trial)
	return err == nil && !slices.ContainsFunc(trial.Releases, tried.hasFaultIn), err
}

// searchReleases returns the highest of some tags, given highest first, that it finds to work, and how many it did not try.
// A fault may lie in any run of releases, so a failure rules out no other. It tries the newest three, then the last and the
// first release of each series, then the rest. Once one works, it bisects the untried ones just above it.
func searchReleases(tags []string, tries int, works func(tag string) bool) (best string, untried int) {
	const newestFirst = 3
	series := func(i int) string { return tags[i][:strings.LastIndex(tags[i], ".")] }
	var likely, rest []int
	for i := range tags {
		if i < newestFirst || i == len(tags)-1 || series(i) != series(i-1) || series(i) != series(i+1) {
			likely = append(likely, i)
		} else {
			rest = append(rest, i)
		}
	}
	order := slices.Concat(likely, rest)
	if len(tags) <= tries {
		slices.Sort(order)
	}
	failed := map[int]bool{}
	for _, i := range order[:min(len(order), tries)] {
		if !works(tags[i]) {
			failed[i] = true
			continue
		}
		above := i
		for above > 0 && !failed[above-1] {
			above--
		}
		for above < i {
			if middle := (above + i) / 2; works(tags[middle]) {
				i = middle
			} else {
				above = middle + 1
			}
		}
		return tags[i], 0
	}
	return "", len(tags) - len(failed)
}

// shellLine quotes a command for a POSIX shell. It removes credentials from URLs.
func shellLine(command []string) string {
	words := slices.Clone(command)
	for i, word := range words {
		if address, err := fetch.ParseURL(word); err == nil {
			words[i] = fetch.Shown(address)
		}
	}
	return phrase.ShellLine(words...)
}
