package helm

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
)

// keep takes from a parsed template what the rules read. The trees, and the trace of all else, would take
// thirty times the memory of the source for the rest of the run.
func (t *ChartTemplate) keep(parsed *gotmpl.Template) {
	t.Template = &gotmpl.Template{Source: parsed.Source, Error: parsed.Error, Features: parsed.Features, Functions: slices.Clone(parsed.Functions)}
	t.HasActions = len(parsed.Actions) > 0
	trace := parsed.Trace()
	for _, chain := range trace.Chains {
		if values := slices.Index(chain.Path, "Values"); values >= 0 && values+1 < len(chain.Path) {
			t.Mentions = append(t.Mentions, strings.Join(chain.Path[values+1:], "."))
		}
	}
	slices.Sort(t.Mentions)
	t.Mentions = slices.Clone(slices.Compact(t.Mentions))
	t.Trace = &gotmpl.Trace{
		Infix: trace.Infix,
		Chains: only(trace.Chains, func(e *gotmpl.Expr) bool {
			isBuiltIn := func(name string) bool { return name == "Capabilities" || name == "Chart" || name == "Subcharts" }
			isInEveryHelm := slices.Contains([]string{"Name", "AppVersion", "Has", "GitVersion"}, e.Path[len(e.Path)-1]) && len(e.Path) <= 3
			return slices.ContainsFunc(e.Path, isBuiltIn) && (!isInEveryHelm || slices.Contains(e.Path, "Subcharts"))
		}),
		Calls: only(trace.Calls, func(e *gotmpl.Expr) bool {
			isComparisonWithNil := (e.Func == "eq" || e.Func == "ne") && slices.ContainsFunc(e.Args, (*gotmpl.Expr).IsNil)
			return isComparisonWithNil || slices.Contains([]string{"tpl", "hasKey", "genPrivateKey", "dig", "slice"}, e.Func)
		}),
		Scopes: only(trace.Scopes, func(s *gotmpl.Scope) bool { return s.Keyword == "range" && s.Subject.Path == nil }),
	}
}

// sharedTexts keeps one copy of equal texts. Charts often hold the same subchart, and a file in crds/ is also in .Files.
type sharedTexts struct{ known map[string]string }

func (s *sharedTexts) share(text string) string {
	if known, ok := s.known[text]; ok {
		return known
	}
	if s.known == nil {
		s.known = map[string]string{}
	}
	s.known[text] = text
	return text
}

func only[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
