package kubernetes

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// StrictClient returns a function that names the client which applies an object, if that client is certain to
// refuse an unknown field on every server. Otherwise the function returns "".
func StrictClient(p *rule.Pass, server *matrix.Client) func(*artifact.Object) string {
	appliers := newAppliers(p, server)
	return func(o *artifact.Object) string {
		if by := appliers.of(o); by.refuses == table.All {
			return by.name
		}
		return ""
	}
}
