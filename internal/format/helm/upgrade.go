package helm

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/limits"
)

// Upgrade is what a helm upgrade from the previous release of a chart meets, beside its objects.
type Upgrade struct {
	Previous *Chart
	// NewlyRequired are the places where the chart asks for a value, and the previous one did not.
	NewlyRequired []*Failure
	// FailsWithReuse are those where it stops under --reuse-values, which keeps the previous chart's defaults.
	FailsWithReuse []*Failure
}

// PrepareUpgrade implements artifact.Upgrader. For each set of values it renders the previous chart as an install,
// and the current one as the upgrade of that release.
func (Format) PrepareUpgrade(ctx context.Context, previous, current *artifact.Set) error {
	before, after := chartUnits(previous.Units, ""), chartUnits(current.Units, "")
	for _, u := range after {
		matches := slices.DeleteFunc(slices.Clone(before), func(old placedUnit) bool { return old.place != u.place })
		if len(before) == 1 && len(after) == 1 && !u.isPart {
			matches = before
		}
		if len(matches) != 1 {
			continue
		}
		chart, old := u.Model.(*Chart), matches[0].Model.(*Chart)
		if err := addSteps(ctx, u.Unit, old, chart); err != nil {
			return err
		}
		// Whoever installs a chart as a part of something else does not release its values.
		if !u.isPart {
			if err := chart.compareValues(ctx, old); err != nil {
				return err
			}
		}
	}
	return nil
}

// placedUnit is a chart's unit, with the names of the units that lead to it.
type placedUnit struct {
	*artifact.Unit

	place  string
	isPart bool
}

func chartUnits(units []*artifact.Unit, parent string) []placedUnit {
	var found []placedUnit
	for _, u := range units {
		place := parent + "/" + u.Name
		if chart, isChart := u.Model.(*Chart); !isChart {
			found = append(found, chartUnits(u.Parts, place)...)
		} else if len(chart.Renderings) > 0 {
			found = append(found, placedUnit{u, place, parent != ""})
		}
	}
	return found
}

func addSteps(ctx context.Context, u *artifact.Unit, old, chart *Chart) error {
	differsInUpgrade := chart.mentions(regexp.MustCompile(`\b(IsUpgrade|IsInstall|Revision)\b`))
	for _, r := range chart.Renderings {
		user, known := chart.valuesFor(r.Label)
		if !known {
			continue
		}
		from, to := old.sameRendering(chart, r.Label), r
		var err error
		if from == nil {
			from, err = old.RenderAgain(ctx, user)
		}
		if err == nil && differsInUpgrade {
			user.Upgrade = true
			to, err = chart.RenderAgain(ctx, user)
		}
		if _, reached := errors.AsType[limits.Error](err); reached && ctx.Err() == nil {
			u.Unread = append(u.Unread, artifact.Unread{At: artifact.AtPath(chart.Path), What: "the upgrade with " + cmp.Or(r.Label, "the given values"), Why: err.Error()})
			continue
		}
		if err != nil {
			return err
		}
		// Nobody upgrades from values that the previous chart refused.
		if r.Label != "" && slices.ContainsFunc(from.Failures, func(f *Failure) bool { return f.everywhere || f.AsksForValue && !old.asksByDefault(f) }) {
			continue
		}
		targets := stepVariants(u, chart, to, r)
		for _, source := range stepVariants(u, old, from, r) {
			for _, target := range targets {
				u.Steps = append(u.Steps, artifact.Step{From: source, To: target})
			}
		}
	}
	return nil
}

func (c *Chart) mentions(pattern *regexp.Regexp) bool {
	for chart := range c.All() {
		if slices.ContainsFunc(chart.Values, func(d *artifact.Document) bool { return pattern.MatchString(d.Text) }) ||
			slices.ContainsFunc(chart.Templates, func(t *ChartTemplate) bool { return pattern.MatchString(t.File.Source) }) {
			return true
		}
	}
	return false
}

// valuesFor returns the values of the rendering with a label, and false if they cannot be read.
func (c *Chart) valuesFor(label string) (UserValues, bool) {
	user := c.User
	if label == "" {
		return user, true
	}
	if argument, isSwitch := strings.CutPrefix(label, "--set "); isSwitch {
		turned := map[string]any{}
		err := chartvalues.Set(turned, argument)
		user.Values = chartvalues.Merge(user.Values, turned)
		user.AllDocuments = nil
		return user, err == nil
	}
	file := chartvalues.File{Path: label, Data: []byte(c.ciSource(label))}
	var err error
	user.Values, user.AllDocuments, err = chartvalues.Flags{Files: []chartvalues.File{file}}.Merge()
	return user, err == nil
}

func (c *Chart) ciSource(name string) string {
	if i := slices.IndexFunc(c.CI, func(f *artifact.File) bool { return f.Name == name }); i >= 0 {
		return c.CI[i].Source
	}
	return ""
}

// sameRendering returns the chart's rendering with the values that a label stands for in its successor, or nil.
func (c *Chart) sameRendering(successor *Chart, label string) *Rendering {
	i := slices.IndexFunc(c.Renderings, func(r *Rendering) bool { return r.Label == label })
	if i < 0 || c.ciSource(label) != successor.ciSource(label) {
		return nil
	}
	return c.Renderings[i]
}

// stepVariants returns a rendering's variants as a side of the step for the values of another rendering.
// Each has the files of crds/ too: Helm does not upgrade those, so users apply them by hand.
func stepVariants(u *artifact.Unit, chart *Chart, r, values *Rendering) []*artifact.Variant {
	var crds []*artifact.Document
	for each := range chart.All() {
		for _, f := range each.CRDs {
			crds = append(crds, f.Documents...)
		}
	}
	if chart.User.SkipsCRDs {
		crds = nil
	}
	installed := u.Variants[0] // a unit that contains the chart may have said how it is updated
	var variants []*artifact.Variant
	for _, v := range r.Variants {
		if v.Label == TestLabel {
			continue
		}
		variants = append(variants, &artifact.Variant{
			Label: cmp.Or(values.Label, v.Label), Use: max(v.Use, values.Use, installed.Use), Versions: v.Versions,
			Namespace: v.Namespace, Update: installed.Update, Unit: u, Documents: slices.Concat(crds, v.Documents),
		})
	}
	return variants
}

// asksByDefault reports whether the chart, with the values that it is installed with, makes the same demand as a failure.
func (c *Chart) asksByDefault(f *Failure) bool {
	return slices.ContainsFunc(c.Renderings[0].Failures, func(own *Failure) bool {
		if f.Name != "" || own.Name != "" {
			return f.Name == own.Name
		}
		return own.AsksForValue && (own.Message == f.Message || own.At.File.Name == f.At.File.Name)
	})
}

// compareValues finds what the chart asks of users that the previous one did not.
func (c *Chart) compareValues(ctx context.Context, old *Chart) error {
	c.Upgrade = &Upgrade{Previous: old}
	before := old.Renderings[0]
	if len(before.Variants) == 0 || slices.ContainsFunc(before.Failures, func(f *Failure) bool { return f.everywhere }) {
		return nil // what the previous chart would have asked for is not known
	}
	for _, f := range c.Renderings[0].Failures {
		if f.AsksForValue && !f.OnCluster && !old.asksByDefault(f) {
			c.Upgrade.NewlyRequired = append(c.Upgrade.NewlyRequired, f)
		}
	}
	user := c.User
	user.Defaults = (&model{}).valuesOf(old).First
	if !hasNewKey(user.Defaults, (&model{}).valuesOf(c).First) {
		return nil
	}
	reused, err := c.RenderAgain(ctx, user)
	if err != nil {
		return err
	}
	markNew(reused.Failures, c.Renderings[0].Failures)
	c.Upgrade.FailsWithReuse = only(reused.Failures, func(f *Failure) bool {
		isForAllVersions := f.everywhere || f.AsksForValue || f.Kind == Schema
		return f.IsNew && isForAllVersions && !f.OnCluster && !old.asksByDefault(f)
	})
	return nil
}

// hasNewKey reports whether some defaults have a key, at any depth, that the old ones lack.
func hasNewKey(old, current map[string]any) bool {
	for key, value := range current {
		oldValue, known := old[key]
		table, _ := value.(map[string]any)
		oldTable, _ := oldValue.(map[string]any)
		if !known || hasNewKey(oldTable, table) {
			return true
		}
	}
	return false
}
