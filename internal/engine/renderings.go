package engine

import "github.com/compatctl/compatctl/internal/rule"

// acrossRenderings joins what one rule found in the several renderings of a template.
func acrossRenderings(findings []rule.Finding) []rule.Finding { return findings }
