// Package gitops holds the rules about repositories that Flux or Argo CD applies.
package gitops

import (
	"iter"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/format/gitops"
	"github.com/compatctl/compatctl/internal/rule"
)

// Rules is the family.
var Rules = []*rule.Rule{pathMissing, chartMissing, fluxAPI, fluxKubernetes, fluxSyntax, fluxUnset, fluxBackslash}

// Applies reports whether Flux or Argo CD has a part in a set.
func Applies(set *artifact.Set) bool {
	return len(gitops.Models(set)) > 0 || set.Client(flux.Client) != nil
}

const varsub = "https://github.com/fluxcd/pkg/blob/main/kustomize/kustomize_varsub.go"

// optOutFix says how to keep text from Flux.
const optOutFix = "write $${…}, or annotate the object with kustomize.toolkit.fluxcd.io/substitute: disabled"

// substituted is an object in which Flux substitutes.
type substituted struct {
	flux.Substituted

	in *flux.Substitution
}

// at returns the location of a range of the object's text.
func (s substituted) at(start, end int) artifact.Location {
	at := s.in.Output.At(s.Start+start, s.Start+end)
	at.Document = s.place(start).Document
	return at
}

func (s substituted) place(offset int) artifact.Place { return s.in.Output.PlaceOf(s.Start + offset) }

func substitutedObjects(p *rule.Pass) iter.Seq[substituted] {
	return func(yield func(substituted) bool) {
		for _, s := range flux.Substitutions(p.Set) {
			for _, object := range s.Objects {
				if !yield(substituted{object, s}) {
					return
				}
			}
		}
	}
}
