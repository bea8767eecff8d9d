package engine

import (
	"slices"

	"github.com/compatctl/compatctl/internal/rules/installing"
)

// isCircumstance reports whether a defect lies in a command's surroundings, as an unset variable does.
// It refuses the command, and says nothing about which versions can take the files.
func (f finding) isCircumstance() bool { return slices.Contains(installing.Rules, f.rule) }
