// Package contract holds the rules about what Cluster API asks of a provider's CRDs and images.
package contract

import "github.com/compatctl/compatctl/internal/rule"

// Rules is the family.
var Rules = []*rule.Rule{}
