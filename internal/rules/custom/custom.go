// Package custom holds the rules about CRDs, custom resources and CEL.
package custom

import (
	"regexp"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// Rules lists the rules of this package.
var Rules = []*rule.Rule{
	crdInvalid, caBundle, celInvalid, celUnsupported, celCost,
	versionNotServed, fieldUnknown, valueInvalid, ruleFailed,
}

const crdGuide = "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definitions/"

// withServer makes a check that runs if the files are sent to an API server.
func withServer(check func(*rule.Pass, *matrix.Client)) func(*rule.Pass) {
	return func(p *rule.Pass) {
		if server := p.Set.Client(kube.Client); server != nil {
			check(p, server)
		}
	}
}

// Prepare reads, checks and compiles the CRDs of a set before the rules ask for them.
func Prepare(set *artifact.Set) {
	if set.Client(kube.Client) != nil {
		compileAll(set)
		problemsOfCRDs(set)
	}
}

// source is a document as packages crds and cel see it. Most documents have no stand-ins, and then it answers at once.
type source struct {
	*artifact.Document

	hasStandIns bool
}

func sourceOf(o *artifact.Object) source {
	d := o.Document
	isStandIn := func(s srcmap.Span) bool { return s.Origin == srcmap.StandIn }
	return source{d, len(d.Emptied) > 0 || slices.ContainsFunc(d.Mapped.Spans, isStandIn)}
}

func (s source) HasDummyValue(n *yamldoc.Node) bool {
	return s.hasStandIns && s.Document.HasDummyValue(n)
}

// placeholder matches what a tool that compatctl does not run may replace before the file is applied.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$[A-Z_({]|\{\{|__[A-Z_]+__|<[\w .-]+>|%\w+%|@\w+@|^ENC\[`)
})

// mayBeReplaced reports whether a scalar looks like a placeholder that is still in the text.
func (s source) mayBeReplaced(n *yamldoc.Node) bool {
	return n.Kind == yamldoc.Scalar && s.Origins(n) == srcmap.Literal && placeholder().MatchString(n.Value)
}

// inParallel returns the result of work for each item, in their order.
func inParallel[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		workers.Go(func() error {
			results[i] = work(item)
			return nil
		})
	}
	_ = workers.Wait() // no worker fails
	return results
}

// refusal completes the finding of a fault that the servers with a capability refuse; "" stands for all of them.
// Older servers do not know the field or the check. So the finding is a plain defect unless one of those must work.
func refusal(p *rule.Pass, server *matrix.Client, capability string, finding rule.Finding) rule.Finding {
	if capability == "" {
		return finding
	}
	refusing := server.With(capability)
	if slices.ContainsFunc(p.Asked[kube.Client], refusing.Complement().Contains) {
		finding.Need = &rule.Need{Client: server, Works: refusing.Complement(), WarnIfUnrequested: true}
		finding.Message = "refuses this: " + finding.Message
	}
	return finding
}
