// Package installing holds the rules about a set of providers that is about to be installed.
package installing

import "github.com/compatctl/compatctl/internal/rule"

// Rules is the family.
var Rules = []*rule.Rule{}
