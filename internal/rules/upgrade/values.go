package upgrade

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

const valuesPractice = "https://helm.sh/docs/chart_best_practices/values/"

var valueRemoved = &rule.Rule{
	ID:      "chart-value-removed",
	Summary: "A value that the previous release of a chart read, and this one does not",
	Breaks:  "Nothing fails: Helm accepts any key, so the user's setting is ignored and the default applies.",
	Fix:     "Keep reading the old path, or `fail` when it is set. Otherwise name its successor in the notes.",
	Limitations: "It covers the values that the top chart's `values.yaml` documents, and not those of subcharts. A value inside a mapping that " +
		"is printed or handed on as a whole counts as read. The successor is a guess from the names.",
	Evidence: valuesPractice,
	Compares: true,
	Check: warnOf(func(c diff.Change, previous string) rule.Finding {
		finding := rule.Finding{
			Message: "the value " + c.Subject + " is no longer read",
			Detail:  fmt.Sprintf("A setting that had an effect in %s is now silently ignored.", previous),
			Fix:     "keep reading it, fail when it is set, or announce the change in the notes",
		}
		if c.To != "" {
			finding.Message += "; its likely successor is " + c.To
		}
		return finding
	}, diff.ValueRemoved),
}

var valueRequired = &rule.Rule{
	ID:          "chart-value-newly-required",
	Summary:     "A value that a chart now asks for, and its previous release did not",
	Breaks:      "`helm upgrade` stops at `required`, `fail` or the schema, for everyone whose values were enough until now.",
	Fix:         "Give the value a default, or announce it in the notes.",
	Limitations: "It renders with the defaults and the given values, so it misses a demand in a branch that those do not take.",
	Evidence:    valuesPractice,
	Compares:    true,
	Check: warnOf(func(c diff.Change, previous string) rule.Finding {
		finding := rule.Finding{
			Message: "the value " + c.Subject + " is newly required",
			Detail:  fmt.Sprintf("With the values that were enough for %s, helm upgrade stops here.", previous),
			Fix:     "give it a default, or announce it in the notes",
		}
		if c.Subject == "" {
			finding.Message = "the chart now stops here until it is given other values"
		}
		return finding
	}, diff.ValueRequired),
}

var valueBreaksReuse = &rule.Rule{
	ID:      "chart-reuse-values-fails",
	Summary: "A new value without which a chart fails under `helm upgrade --reuse-values`",
	Breaks: "`--reuse-values` keeps the previous chart's defaults and ignores the new ones. A template that reads into a new mapping " +
		"then stops with \"nil pointer evaluating interface {}\".",
	Fix:         "Read it as `(.Values.new).key`, or tell users to upgrade with `--reset-then-reuse-values`.",
	Limitations: "It finds the first such place in each template, in the branches that the previous defaults and the given values take.",
	Evidence:    "https://helm.sh/docs/helm/helm_upgrade/",
	Compares:    true,
	Check: warnOf(func(c diff.Change, previous string) rule.Finding {
		finding := rule.Finding{
			Message: "the chart fails under --reuse-values, which lacks the new value " + c.Subject,
			Detail:  fmt.Sprintf("helm upgrade --reuse-values keeps the defaults of %s, and stops here.", previous),
			Fix:     "read a new mapping as in (.Values.new).key, or tell users to use --reset-then-reuse-values",
		}
		if c.Subject == "" {
			finding.Message = "the chart fails under --reuse-values, which lacks its new defaults"
		}
		return finding
	}, diff.ValueBreaksReuse),
}
