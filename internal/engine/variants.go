package engine

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// findingKey is what makes findings in different variants the same one. The wording is no part of it,
// since that may name a list index which differs between them.
type findingKey struct {
	file   *artifact.File
	start  int
	client *matrix.Client
	works  string
}

// occurrence is a finding with the variants in which it lies.
type occurrence struct {
	rule.Finding

	variants []*artifact.Variant
}

// gather groups the findings by their key. It returns those for which variantsOf gives nothing as they are.
func gather(findings []rule.Finding, variantsOf func(rule.Finding) []*artifact.Variant) (others []rule.Finding, groups [][]occurrence) {
	index := map[findingKey]int{}
	for _, f := range findings {
		variants := variantsOf(f)
		if len(variants) == 0 {
			others = append(others, f)
			continue
		}
		key := findingKey{file: f.At.File, start: f.At.Start}
		if f.Need != nil {
			key.client, key.works = f.Need.Client, f.Need.Works.String()
		}
		if _, known := index[key]; !known {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], occurrence{f, variants})
	}
	return others, groups
}

// ofFirstDocument picks the findings that stand for a group. A rule may find several things at one place.
func ofFirstDocument(occurrences []occurrence) []rule.Finding {
	var findings []rule.Finding
	for _, o := range occurrences {
		if o.At.Document == nil || o.At.Document == occurrences[0].At.Document || occurrences[0].At.Document == nil {
			findings = append(findings, o.Finding)
		}
	}
	return findings
}

// variantJoiner joins what one rule found in the several variants of a unit, and confines it to them.
type variantJoiner struct {
	set   *artifact.Set
	asked artifact.Asked
}

func (j variantJoiner) join(findings []rule.Finding) []rule.Finding {
	joined, groups := gather(findings, func(f rule.Finding) []*artifact.Variant {
		variants := f.Variants
		if variants == nil {
			variants = f.At.Variants()
		}
		return slices.DeleteFunc(slices.Clone(variants), func(v *artifact.Variant) bool { return v.Unit.Branches != nil })
	})
	for _, group := range groups {
		// A fault of the plain install is not reported again for each optional variant that has it too.
		for _, use := range []artifact.Use{artifact.Required, artifact.Optional, artifact.Conditional} {
			if found := j.joinFor(group, use); len(found) > 0 {
				joined = append(joined, found...)
				break
			}
		}
	}
	return joined
}

// joinFor returns the findings of a group as they hold for its variants of one use.
func (j variantJoiner) joinFor(group []occurrence, use artifact.Use) []rule.Finding {
	var occurrences []occurrence
	var variants []*artifact.Variant
	for _, o := range group {
		before := len(variants)
		for _, v := range o.variants {
			if v.Use == use {
				variants = append(variants, v)
			}
		}
		if len(variants) > before {
			occurrences = append(occurrences, o)
		}
	}
	var findings []rule.Finding
	for _, f := range ofFirstDocument(occurrences) {
		if input := f.At.Input(); input != "" && !strings.Contains(f.Message, input) {
			f.Message += " (from " + input + ")"
		}
		if label := variants[0].Label; use != artifact.Required && label != "" && label != f.At.File.Name {
			f.Message += " (with " + label + ")"
		}
		if declaration := variants[0].Unit.DeclaredBy; declaration != "" && f.Need == nil {
			f.Message += " (for " + declaration + ")"
		}
		setsBounds := f.Need != nil && slices.ContainsFunc(variants, func(v *artifact.Variant) bool { return v.SetsBounds })
		f.Optional = f.Optional || use == artifact.Optional && !setsBounds
		f.Possible = f.Possible || use == artifact.Conditional
		if f, holds := j.confine(f, variants); holds {
			findings = append(findings, f)
		}
	}
	return findings
}

// confine limits a finding to the client versions that give its variants, and reports whether any of it is left.
// A defect that only some versions give becomes a need for the others.
func (j variantJoiner) confine(f rule.Finding, variants []*artifact.Variant) (rule.Finding, bool) {
	if !slices.ContainsFunc(variants, func(v *artifact.Variant) bool { return len(v.Versions) > 0 || v.AppliedTo != nil }) {
		return f, true
	}
	deciding := j.decidingClients(variants)
	if f.Need == nil {
		if len(deciding) == 0 || f.Advisory { // advice is no fault of any version
			return f, true
		}
		f.Need, f.Message = &rule.Need{Client: deciding[0]}, "gets a faulty result: "+f.Message
	}
	client := f.Need.Client
	var reached matrix.Set
	for _, v := range variants {
		if !j.isAskedFor(v, client) {
			continue
		}
		versions := v.VersionsOf(client.Name())
		if client.IsServer() && v.AppliedTo != nil {
			versions = versions.Intersect(v.AppliedTo(j.asked))
		}
		reached = reached.Union(versions)
	}
	f.Need = confined(f.Need, reached)
	// It is not certain if it also depends on the version of a client that nobody has named.
	for _, other := range deciding {
		f.Possible = f.Possible || other != client && len(j.asked[other.Name()]) == 0
	}
	return f, !breaksNothing(f)
}

// decidingClients returns the clients of which some version gives none of the variants.
// Those that were asked about come first, so that a finding speaks of what the user wants to know.
func (j variantJoiner) decidingClients(variants []*artifact.Variant) []*matrix.Client {
	var asked, others []*matrix.Client
	for _, client := range sortedClients(j.set) {
		var versions matrix.Set
		for _, v := range variants {
			if own := v.VersionsOf(client.Name()); !own.Equal(versions) {
				versions = versions.Union(own)
			}
		}
		switch {
		case client.Known().Minus(versions).Finals().IsEmpty():
		case len(j.asked[client.Name()]) > 0:
			asked = append(asked, client)
		default:
			others = append(others, client)
		}
	}
	return append(asked, others...)
}

// isAskedFor reports whether a variant comes out for the versions that were asked for, of every client but one.
func (j variantJoiner) isAskedFor(v *artifact.Variant, except *matrix.Client) bool {
	for name, versions := range v.Versions {
		client, asked := j.set.Client(name), j.asked[name]
		gives := func(version matrix.Version) bool { return versions.Contains(client.JudgedAs(version)) }
		if client != nil && client != except && len(asked) > 0 && !slices.ContainsFunc(asked, gives) {
			return false
		}
	}
	return true
}

// confined returns a need that breaks only those versions which a file reaches.
func confined(need *rule.Need, reached matrix.Set) *rule.Need {
	narrower := *need
	narrower.Works = need.Works.Union(reached.Complement())
	return &narrower
}

func breaksNothing(f rule.Finding) bool {
	return f.Need != nil && f.Need.Client.Known().Minus(f.Need.Works).Finals().IsEmpty()
}
