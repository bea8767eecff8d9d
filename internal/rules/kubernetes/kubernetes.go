// Package kubernetes holds the rules about what versions of the API server refuse, drop or ignore.
package kubernetes

import "github.com/compatctl/compatctl/internal/rule"

// Rules is the family.
var Rules = []*rule.Rule{}
