// Package content holds the rules about what the fields of an object hold.
package content

import "github.com/compatctl/compatctl/internal/rule"

// Rules is the family.
var Rules = []*rule.Rule{}
