// Package intent holds the rules about ${…} that every client expands, but not as its author meant.
// What an author meant is a guess, so each finding is a warning.
package intent

import (
	"iter"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
)

// Rules is the family.
var Rules = []*rule.Rule{
	forShell, inComment, emptyDefault, firstUseOnly, bareVariable, shellOperator, mixedCase, misspelt,
}

const processor = "https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/client/yamlprocessor/simple_processor.go"

// use is a placeholder in a file.
type use struct {
	*subst.Placeholder

	file *artifact.File
}

func (u use) at() artifact.Location { return u.file.At(u.Start, u.End) }
func (u use) text() string          { return u.at().Text() }
func (u use) place() artifact.Place { return u.file.PlaceOf(u.Start) }

// isLive reports whether the placeholder is meant for the client. One in a comment, or one that is meant for a script,
// has a rule of its own and gets no second finding.
func (u use) isLive() bool { return !u.place().IsInert() && whyNotForClient(u) == "" }

func (u use) warn(p *rule.Pass, message, detail, fix string) {
	p.Report(rule.Finding{At: u.at(), Possible: true, Message: message, Detail: detail, Fix: fix})
}

// variables yields the variables of each file that a client of this run expands.
func variables(p *rule.Pass) iter.Seq2[*artifact.File, *subst.Variable] {
	return func(yield func(*artifact.File, *subst.Variable) bool) {
		if len(p.Set.Expanders()) == 0 || p.Set.ExpandsBareNames() { // envsubst has neither defaults nor required variables
			return
		}
		for _, f := range p.Set.Files {
			if f.Template == nil {
				continue
			}
			for _, v := range f.Template.Variables {
				if !yield(f, v) {
					return
				}
			}
		}
	}
}

// uses yields the outermost placeholders. If every version that was asked for leaves one as text,
// it is left to the substitution rules, which say so.
func uses(p *rule.Pass) iter.Seq[use] {
	operators := hasOperators(p)
	return func(yield func(use) bool) {
		for f, v := range variables(p) {
			for _, placeholder := range v.Uses {
				if (operators || placeholder.Operator == "" && subst.IsPlainName(v.Name)) && !yield(use{placeholder, f}) {
					return
				}
			}
		}
	}
}

// hasOperators reports whether a version that expands more than plain names may get the files.
func hasOperators(p *rule.Pass) bool {
	return slices.ContainsFunc(p.Set.Expanders(), func(c *matrix.Client) bool {
		asked := p.Asked[c.Name()]
		return len(asked) == 0 || slices.ContainsFunc(asked, func(v matrix.Version) bool { return c.Has(v, artifact.SubstDefaults) })
	})
}

// withNested returns a placeholder and all those inside its arguments.
func withNested(outer *subst.Placeholder) []*subst.Placeholder {
	all := []*subst.Placeholder{outer}
	for i := 0; i < len(all); i++ {
		for _, arg := range all[i].Args {
			if arg.Nested != nil {
				all = append(all, arg.Nested)
			}
		}
	}
	return all
}
