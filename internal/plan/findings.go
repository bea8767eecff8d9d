package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/installed"
)

// findings are the errors and warnings of one part of the cluster, for all versions on the way.
type findings []result.Finding

func findingsOf(report *result.Report) findings {
	return slices.DeleteFunc(slices.Clone(report.Findings), func(f result.Finding) bool { return f.Severity == result.Note && !f.Inherited })
}

func (all findings) where(keep func(result.Finding) bool) findings {
	return slices.DeleteFunc(slices.Clone(all), func(f result.Finding) bool { return !keep(f) })
}

func (all findings) errors() findings {
	return all.where(func(f result.Finding) bool { return f.Severity == result.Error })
}

func (all findings) warnings() findings {
	return all.where(func(f result.Finding) bool { return f.Severity != result.Error })
}

// at returns those that hold for some versions, defects included.
func (all findings) at(v versions) findings {
	return all.where(func(f result.Finding) bool { return f.Client == "" || installed.Affects(f, v[f.Client]) })
}

// newAt returns those that a hop brings about. Their messages name the next version in place of a range.
func (all findings) newAt(now, next versions) findings {
	brought := all.where(func(f result.Finding) bool {
		return installed.Affects(f, next[f.Client]) && !installed.Affects(f, now[f.Client])
	})
	for i, f := range brought {
		brought[i].Message = strings.Replace(f.Message, f.Client+" "+f.Affects+" ", f.Client+" "+shortName(next[f.Client])+" ", 1)
	}
	return brought
}

// without leaves out those that another version of the same chart has too.
func (all findings) without(known findings) findings {
	return all.where(func(f result.Finding) bool {
		return !slices.ContainsFunc(known, func(other result.Finding) bool { return other.Rule == f.Rule && place(other) == place(f) })
	})
}

// lines describes each finding for a step about one release or provider.
func (all findings) lines() []string {
	var lines []string
	for _, f := range all {
		lines = append(lines, fmt.Sprintf("%s: %s", place(f), f.Message))
	}
	return lines
}

// place returns a finding's path within its release.
func place(f result.Finding) string {
	if _, object, isStored := strings.Cut(f.File, "/stored/"); isStored {
		return "stored " + object
	}
	if i := strings.Index(f.File, "/templates/"); i >= 0 {
		return f.File[i+1:]
	}
	return path.Base(strings.ReplaceAll(f.File, `\`, "/"))
}

// risks returns the warnings that a hop brings about, one line for each cause.
func (p *planner) risks(next versions) []string {
	var causes []string
	affected := map[string][]string{}
	note := func(who string, found findings) {
		for _, f := range found.warnings() {
			if affected[f.Message] == nil {
				causes = append(causes, f.Message)
			}
			affected[f.Message] = append(affected[f.Message], who)
		}
	}
	for _, r := range p.releases {
		note(r.Title(), r.found.newAt(p.seenBy(r, p.now), p.seenBy(r, next)))
	}
	for _, o := range p.objects {
		note(o.String(), o.found.newAt(p.now, next))
	}
	lines := make([]string, len(causes))
	for i, cause := range causes {
		lines[i] = fmt.Sprintf("%s (%s)", cause, strings.Join(distinct(affected[cause]), ", "))
	}
	return lines
}
