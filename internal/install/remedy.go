package install

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/rules/installing"
)

// searchLimit bounds the search for remedies, so that a slow server does not hold back a refusal that is certain.
const searchLimit = time.Minute

// remedies returns the changes that would make a refused command work. Each has been checked as the command itself was.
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
	sameReleases, newReleases := in.otherClients(refused)
	if sameReleases.Union(newReleases).IsEmpty() && refused.blamed(nil) == nil {
		return remedies // no choice of versions helps, and each finding has its fix
	}
	ctx, cancel := context.WithTimeout(ctx, searchLimit)
	defer cancel()
	return append(remedies, in.lowestClient(ctx, refused, sameReleases, newReleases), in.otherReleases(ctx, refused))
}

// unset returns the sorted names, as the environment must have them, of the variables that refuse the install.
func (a *attempt) unset() []string {
	names := map[string]bool{}
	for _, f := range a.set.Files {
		refusedBy := func(r *rule.Rule) bool {
			return slices.ContainsFunc(a.errors(), func(e result.Finding) bool { return e.Rule == r.ID && e.File == f.Path })
		}
		if refusedBy(installing.VariableUnset) {
			for _, v := range capi.Unset(a.set, f) {
				names[strings.ToUpper(v.Name)] = true
			}
		}
		if refusedBy(installing.ValueReset) {
			for _, reset := range capi.Resets(a.set, f) {
				if reset.EmptiesSecret {
					names[strings.ToUpper(reset.Variable)] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// faults returns the errors that other versions might fix: all but unset variables.
func (a *attempt) faults() []result.Finding {
	return slices.DeleteFunc(a.errors(), func(f result.Finding) bool {
		return f.Rule == installing.VariableUnset.ID || f.Rule == installing.ValueReset.ID
	})
}

func (a *attempt) works() bool { return len(a.faults()) == 0 }

// unsetSuffix names the variables that must also be set for a remedy to work.
func (a *attempt) unsetSuffix() string {
	if names := a.unset(); len(names) > 0 {
		return ", with " + strings.Join(names, ", ") + " set"
	}
	return ""
}
