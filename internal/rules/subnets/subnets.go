// Package subnets holds the rules about a cluster's network.
package subnets

import "github.com/compatctl/compatctl/internal/rule"

// Rules is the family.
var Rules = []*rule.Rule{}
