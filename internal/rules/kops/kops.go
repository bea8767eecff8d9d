// Package kops holds the rules about Go templates and kops addon channels.
package kops

import "github.com/compatctl/compatctl/internal/rule"

// Rules is the family.
var Rules = []*rule.Rule{}
