// Package content holds the rules about what the fields of an object hold.
package content

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Rules is the family.
var Rules = []*rule.Rule{fieldType, embeddedInvalid}

// spansOf returns the parts of a scalar, or of the first byte of a collection, that have one of the origins.
func spansOf(d *artifact.Document, n *yamldoc.Node, origins srcmap.Origin) []srcmap.Span {
	var spans []srcmap.Span
	for _, s := range d.Mapped.Touching(n.Offset, max(d.End(n), n.Offset+1)) {
		if s.Origin&origins != 0 {
			spans = append(spans, s)
		}
	}
	return spans
}
