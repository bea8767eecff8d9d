// Package intent holds the rules about substitution that works, but not as its author meant.
package intent

import "github.com/compatctl/compatctl/internal/rule"

// Rules is the family.
var Rules = []*rule.Rule{}
