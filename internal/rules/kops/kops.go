// Package kops holds the rules about Go templates and kops addon channels.
package kops

import (
	"iter"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

// Rules lists the rules of this package.
var Rules = []*rule.Rule{
	templateSyntax, templateFunction, templateJoin, templateGrammar, templateUnexpanded, unsupportedKubernetes,
	channelInvalid, manifestMissing, addonRange, uncovered, notReapplied,
}

const (
	source    = "https://github.com/kubernetes/kops/blob/v1.36.2/"
	selection = source + "channels/pkg/channels/addons.go"
)

// templates yields the files that kops expands.
func templates(set *artifact.Set) iter.Seq2[*artifact.File, *kops.Template] {
	return func(yield func(*artifact.File, *kops.Template) bool) {
		for _, t := range kops.Templates(set) {
			if !yield(t.File, t) {
				return
			}
		}
	}
}

// Applies reports whether a set has Go templates or addons, or is judged for kops.
func Applies(set *artifact.Set) bool {
	return netmodel.Of(set) == nil && set.Client(kops.Client) != nil || len(helm.Charts(set)) > 0
}
