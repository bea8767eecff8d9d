package engine

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/matrix"
)

// spot is what makes findings in different renderings the same one. The wording is no part of it,
// since that may name a list index which a branch moves.
type spot struct {
	file   *artifact.File
	start  int
	client *matrix.Client
	works  string
}

// sighting is all that one rule found at one spot.
type sighting struct {
	findings     []rule.Finding // those of the first document
	seen, proven gotmpl.Subset  // the renderings that have a finding there, and a certain one
}

// acrossRenderings joins what one rule found in the several renderings of a template. What is in every
// rendering stays as it is, and what is in only some becomes possible and names its condition.
// A finding in a file that may not be applied at all is only possible, too.
func acrossRenderings(findings []rule.Finding) []rule.Finding {
	var joined []rule.Finding
	var sightings []*sighting
	bySpot := map[spot]*sighting{}
	for _, f := range findings {
		f.Possible = f.Possible || f.At.File != nil && f.At.File.Optional
		d := f.At.Document
		if d == nil || d.File.GoTemplate == nil {
			joined = append(joined, f)
			continue
		}
		at := spot{file: d.File, start: f.At.Start}
		if f.Need != nil {
			at.client, at.works = f.Need.Client, f.Need.Works.String()
		}
		if bySpot[at] == nil {
			bySpot[at] = &sighting{}
			sightings = append(sightings, bySpot[at])
		}
		bySpot[at].add(f)
	}
	for _, s := range sightings {
		joined = append(joined, s.join()...)
	}
	return joined
}

func (s *sighting) add(f rule.Finding) {
	d := f.At.Document
	if len(s.findings) == 0 || s.findings[0].At.Document == d {
		s.findings = append(s.findings, f)
	}
	if s.seen = s.seen.Union(d.Renderings); !f.Possible {
		s.proven = s.proven.Union(d.Renderings)
	}
}

func (s *sighting) join() []rule.Finding {
	at := s.findings[0].At
	template := at.File.GoTemplate
	hidden, all := template.Hidden(at.Start), len(template.Renderings.Texts)
	for i := range s.findings {
		f := &s.findings[i]
		*f = within(*f, template.Kubernetes)
		f.Possible = f.Possible || s.proven.Union(hidden).Count() < all
		if s.seen.Union(hidden).Count() == all {
			continue
		}
		condition, kubernetes := template.Cause(s.seen, at.Start)
		if *f = within(*f, kubernetes); condition == "" {
			f.Message += " (only for some combinations of the template's conditions)"
		} else {
			f.Message += " (when " + condition + ")"
		}
	}
	return slices.DeleteFunc(s.findings, breaksNothing)
}

// withinScopes confines each need of a server to the versions on which its file is applied.
func withinScopes(findings []rule.Finding, scopes map[*artifact.File]matrix.Set) []rule.Finding {
	kept := findings[:0]
	for _, f := range findings {
		scope, listed := scopes[f.At.File]
		if listed {
			f = within(f, scope)
		}
		if !listed || !breaksNothing(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

func within(f rule.Finding, scope matrix.Set) rule.Finding {
	if f.Need != nil && f.Need.Client.IsServer() {
		need := *f.Need
		need.Works = need.Works.Union(scope.Complement())
		f.Need = &need
	}
	return f
}

func breaksNothing(f rule.Finding) bool {
	return f.Need != nil && f.Need.Client.Known().Minus(f.Need.Works).Finals().IsEmpty()
}
