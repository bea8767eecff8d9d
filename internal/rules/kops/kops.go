// Package kops holds the rules about Go templates and kops addon channels.
package kops

import (
	"iter"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
)

// Rules is the family.
var Rules = []*rule.Rule{
	templateSyntax, templateFunction, templateJoin, templateGrammar, templateUnexpanded, window,
	channelInvalid, manifestMissing, addonRange, uncovered, notReapplied,
}

const (
	source    = "https://github.com/kubernetes/kops/blob/v1.36.2/"
	selection = source + "channels/pkg/channels/addons.go"
)

// templates yields the files that kops expands.
func templates(set *artifact.Set) iter.Seq2[*artifact.File, *artifact.GoTemplate] {
	return func(yield func(*artifact.File, *artifact.GoTemplate) bool) {
		for _, f := range set.Files {
			if f.GoTemplate != nil && !yield(f, f.GoTemplate) {
				return
			}
		}
	}
}
