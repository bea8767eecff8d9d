package netmodel

import "github.com/compatctl/compatctl/internal/artifact"

// Network is a planned cluster network, linked to what exists already.
type Network struct {
	*Plan

	Spec *artifact.File
}

// At points at a span of the plan.
func (n *Network) At(span Span) artifact.Location { return n.Spec.At(span.Start, span.End) }

// Of returns the network that a preflight judges, or nil for any other run.
func Of(set *artifact.Set) *Network {
	if networks := artifact.Models[*Network](set); len(networks) > 0 {
		return networks[0]
	}
	return nil
}
