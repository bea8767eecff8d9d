package install

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/rules/installing"
	"github.com/compatctl/compatctl/internal/source/fetch"
)

// releaseTries bounds the downloads for each provider that needs another release.
const releaseTries = 8

// otherReleases finds the newest provider releases that work with this clusterctl. It replaces one provider at
// a time, the core first, and judges the whole command line that results.
func (in *installer) otherReleases(ctx context.Context, refused *attempt) result.Remedy {
	request, current, searched := in.request, refused, map[string]bool{}
	why := ""
	for blamed := current.blamed(searched); blamed != nil; blamed = current.blamed(searched) {
		if blamed.Label == capi.CoreLabel && len(searched) > 0 {
			// The other providers were chosen to match the core provider that is now being replaced, so start again.
			current, searched = refused, map[string]bool{}
			blamed = refused.plan.Releases[0]
		}
		searched[blamed.Label] = true
		tag, err := in.newestWorking(ctx, current.plan, blamed)
		if err != nil {
			why = ": " + err.Error()
		}
		if tag == "" {
			continue
		}
		args := current.plan.Pinned(blamed, tag)
		if request.Command, err = clusterctl.Parse(args); err == nil {
			current, err = in.try(ctx, request)
		}
		if err != nil {
			why = ": " + err.Error()
			break
		}
		if current.works() {
			return result.Remedy{
				Text:    fmt.Sprintf("keep %s, and install the newest releases that were found to work with it%s", request.Client, current.unsetSuffix()),
				Command: shellLine(append([]string{in.Command[0]}, args...)),
			}
		}
	}
	return result.Remedy{Text: fmt.Sprintf("no provider releases were found that work with %s%s", request.Client, why)}
}

// blamed returns the first release with a fault that has not been searched. If all have, it may be the
// core provider that does not admit them. It returns nil when nothing is left to try.
func (a *attempt) blamed(searched map[string]bool) *clusterctl.Release {
	faults := a.faults()
	mismatch := slices.ContainsFunc(faults, func(f result.Finding) bool { return f.Rule == installing.ContractMismatch.ID })
	for _, suspect := range []func(*clusterctl.Release) bool{
		func(r *clusterctl.Release) bool {
			return slices.ContainsFunc(faults, func(f result.Finding) bool { return r.Holds(f.File) })
		},
		func(r *clusterctl.Release) bool { return mismatch && r.Label == capi.CoreLabel },
	} {
		for _, release := range a.plan.Releases {
			if !searched[release.Label] && suspect(release) {
				return release
			}
		}
	}
	return nil
}

// newestWorking returns a release that works in place of the blamed one, or "". It tries the newest three,
// and then bisects, since a fault that is older than that has mostly been there from some release on.
func (in *installer) newestWorking(ctx context.Context, plan *clusterctl.Plan, blamed *clusterctl.Release) (string, error) {
	const newestFirst = 3
	tags, failure := plan.Candidates(ctx, blamed)
	best := ""
	for try := 0; try < releaseTries && len(tags) > 0; try++ {
		i := 0
		if try >= newestFirst {
			i = len(tags) / 2
		}
		trial, err := plan.Only(ctx, blamed, tags[i])
		var tried *attempt
		if err == nil {
			tried, err = in.judge(ctx, trial)
		}
		switch {
		case err != nil:
			failure, tags = err, slices.Delete(tags, i, i+1)
		case !slices.ContainsFunc(tried.faults(), func(f result.Finding) bool { return trial.Releases[0].Holds(f.File) }):
			best, tags = tags[i], tags[:i]
		default:
			tags = tags[i+1:]
		}
	}
	if best != "" {
		return best, nil
	}
	return "", failure
}

// shellLine quotes a command for a POSIX shell. It removes credentials from URLs.
func shellLine(command []string) string {
	plain := regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	words := slices.Clone(command)
	for i, word := range words {
		if address, err := fetch.ParseURL(word); err == nil {
			word = fetch.Shown(address)
		}
		words[i] = word
		if !plain.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
