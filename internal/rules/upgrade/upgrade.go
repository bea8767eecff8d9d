// Package upgrade holds the rules about what a release takes away from the one before it.
package upgrade

import "github.com/compatctl/compatctl/internal/rule"

// Rules is the family.
var Rules = []*rule.Rule{}
