// Package policy holds the rules about compatctl.yaml and compatibility.yaml.
package policy

import "github.com/compatctl/compatctl/internal/rule"

// Rules is the family.
var Rules = []*rule.Rule{}
