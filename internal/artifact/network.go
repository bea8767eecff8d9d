package artifact

import "github.com/compatctl/compatctl/internal/network/netmodel"

// Network is a planned cluster network, linked to what exists already.
type Network struct {
	*netmodel.Plan

	Spec *File
}

// At points at a span of the plan.
func (n *Network) At(span netmodel.Span) Location { return n.Spec.At(span.Start, span.End) }
