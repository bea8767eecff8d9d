package install

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/rules/installing"
	"github.com/compatctl/compatctl/matrix"
)

// Bounds on the search for a way out. Each try may download a release.
const (
	clientTries  = 4
	releaseTries = 8 // for each provider
)

// remedies returns the ways out of a refusal. Each has been checked as the command itself was.
func (in *installer) remedies(ctx context.Context, refused *attempt) []result.Remedy {
	var remedies []result.Remedy
	if names := refused.unset(); len(names) > 0 {
		where := "clusterctl's config file"
		if path := refused.plan.ConfigPath(); path != "" {
			where = path
		}
		remedies = append(remedies, result.Remedy{Text: fmt.Sprintf("set %s, in the environment or in %s", strings.Join(names, ", "), where)})
	}
	if refused.works() {
		return remedies
	}
	clients := in.otherClients(refused)
	if clients.IsEmpty() && refused.blamed(nil) == nil {
		return remedies // no choice of versions helps, and each finding has its fix
	}
	return append(remedies, in.lowestClient(ctx, refused, clients), in.otherReleases(ctx, refused))
}

// unset returns the sorted names, as the environment must have them, of the variables that refuse the install.
func (a *attempt) unset() []string {
	names := map[string]bool{}
	for _, f := range a.set.Files {
		refuses := slices.ContainsFunc(a.errors(), func(e result.Finding) bool { return e.Rule == installing.VariableUnset.ID && e.File == f.Path })
		if !refuses {
			continue
		}
		for _, v := range a.set.Unset(f) {
			names[strings.ToUpper(v.Name)] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// faults returns the errors that other versions might cure. An unset variable wants a value instead.
func (a *attempt) faults() []result.Finding {
	return slices.DeleteFunc(a.errors(), func(f result.Finding) bool { return f.Rule == installing.VariableUnset.ID })
}

func (a *attempt) works() bool { return len(a.faults()) == 0 }

// proviso says which variables a remedy needs beside.
func (a *attempt) proviso() string {
	if names := a.unset(); len(names) > 0 {
		return ", with " + strings.Join(names, ", ") + " set"
	}
	return ""
}

// ruledOut returns the versions of clusterctl that the attempt's errors affect.
func (a *attempt) ruledOut() matrix.Set {
	var versions matrix.Set
	for _, f := range a.faults() {
		if affected, err := matrix.ParseSet(f.Affects); err == nil && f.Client == artifact.Clusterctl {
			versions = versions.Union(affected)
		}
	}
	return versions
}

// otherClients returns the versions of clusterctl that are worth a try.
func (in *installer) otherClients(refused *attempt) matrix.Set {
	client := in.request.Client
	faults := refused.faults()
	switch {
	case !refused.ruledOut().IsEmpty():
		return client.Data.Known().Minus(refused.ruledOut())
	case slices.ContainsFunc(faults, func(f result.Finding) bool { return f.Client == artifact.Kubernetes && f.File == artifact.ClusterPath }):
		// An earlier client asks less of the cluster.
		i := slices.IndexFunc(refused.report.Clients, func(c result.Client) bool { return c.Name == artifact.Clusterctl })
		compatible, _ := matrix.ParseSet(refused.report.Clients[i].Compatible)
		return compatible.Minus(matrix.AtLeast(client.Version))
	case slices.ContainsFunc(refused.plan.Releases, func(r *clusterctl.Release) bool { return r.Latest && r.Holds(faults[0].File) }):
		return differentChoosers(client)
	}
	return matrix.Set{}
}

// lowestClient finds the lowest clusterctl with which the same command works. Another client may choose other
// providers, so each candidate is tried from the start.
func (in *installer) lowestClient(ctx context.Context, refused *attempt, left matrix.Set) result.Remedy {
	request := in.request
	data := request.Client.Data
	for range clientTries {
		v := data.Minimum(left)
		if v.IsZero() {
			break
		}
		request.Client.Version = v
		tried, err := in.try(ctx, request)
		if err == nil && tried.works() {
			return result.Remedy{Text: fmt.Sprintf("use clusterctl %s, the lowest that was found to work%s%s", v, tried.proviso(), tried.changesFrom(refused))}
		}
		left = left.Minus(matrix.Exactly(v))
		if err != nil {
			series, _ := matrix.ParseSet(fmt.Sprintf("%d.%d.x", v.Major(), v.Minor()))
			left = left.Minus(series)
		} else if narrower := left.Minus(tried.ruledOut()); !data.Minimum(narrower).IsZero() {
			left = narrower
		}
	}
	return result.Remedy{Text: "no other clusterctl was found that makes this command work"}
}

// differentChoosers returns the later versions at which the rule for "latest" or the contract changes.
// Only those could come to other providers.
func differentChoosers(client clusterctl.Client) matrix.Set {
	var versions matrix.Set
	var changes []matrix.Set
	for _, name := range slices.Concat(client.Data.Capabilities("latest."), client.Data.Capabilities("native.")) {
		changes = append(changes, client.Data.With(name))
	}
	for _, fact := range client.Data.Facts("latest.candidates") {
		changes = append(changes, fact.Versions)
	}
	for _, change := range changes {
		if first := client.Data.Minimum(change.Intersect(matrix.AtLeast(client.Version))); !first.IsZero() && !change.Contains(client.Version) {
			versions = versions.Union(matrix.Exactly(first))
		}
	}
	return versions
}

func (a *attempt) changesFrom(refused *attempt) string {
	if a.versions() == refused.versions() {
		return ""
	}
	return "; it would install " + a.versions()
}

// otherReleases finds the newest provider releases that work with this clusterctl. It replaces one provider at
// a time, the core first, and judges the whole command line that results.
func (in *installer) otherReleases(ctx context.Context, refused *attempt) result.Remedy {
	request, current, searched := in.request, refused, map[string]bool{}
	why := ""
	for blamed := current.blamed(searched); blamed != nil; blamed = current.blamed(searched) {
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
				Text:    fmt.Sprintf("keep %s, and install the newest releases that were found to work with it%s", request.Client, current.proviso()),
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
		func(r *clusterctl.Release) bool { return mismatch && r.Label == artifact.CoreLabel },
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

// shellLine quotes a command for a POSIX shell.
func shellLine(command []string) string {
	plain := regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	words := slices.Clone(command)
	for i, word := range words {
		if !plain.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
