// Package helm holds the rules about Helm charts.
package helm

import "github.com/compatctl/compatctl/internal/rule"

// Rules is the family.
var Rules = []*rule.Rule{}
