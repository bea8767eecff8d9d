package notes

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

// actions returns what users must do or know before they upgrade, the most pressing first.
func (w *writer) actions() []string {
	return slices.Concat(w.clientActions(), w.promiseActions(), w.brokenParts(), w.upgradeActions(), w.variableActions(), w.valueActions(), w.apiActions(), w.fileActions())
}

func bySubject(c diff.Change) string { return c.Subject }

func (w *writer) upgradeActions() []string {
	var actions []string
	for _, c := range w.changes.Of(diff.ContractChanged) {
		actions = append(actions, fmt.Sprintf("**The Cluster API contract is now %s**, and was %s. The other providers in the management cluster must work with it.",
			code(c.To), code(c.From)))
	}
	if dropped := w.changes.Of(diff.StorageDropped); len(dropped) > 0 {
		actions = append(actions, fmt.Sprintf("**Do not upgrade directly from %s.** It stores objects in API versions that this release lacks, so the API server refuses the new CRDs:%s",
			w.previous, apis(dropped)))
	}
	if dropped := distinct(w.changes.Of(diff.OwnSeriesRemoved, diff.SeriesRemoved), bySubject); len(dropped) > 0 {
		actions = append(actions, fmt.Sprintf("**`clusterctl upgrade` no longer works from the series %s**, which `metadata.yaml` no longer lists.",
			phrase.Series(dropped, namesShown, verbatim)))
	}
	return append(actions, w.refusalActions()...)
}

func (w *writer) variableActions() []string {
	var actions []string
	for _, group := range w.changes.Of(diff.VariableRequired, diff.VariableRenamed).GroupBy(sameVariableChange) {
		c, files := group[0], phrase.Series(w.filesOf(group), filesShown, code)
		switch {
		case c.Kind == diff.VariableRenamed:
			actions = append(actions, fmt.Sprintf("**If you set %s, rename it to %s.** The old name is ignored in %s.", code(c.From), code(c.Subject), files))
		case c.From == "":
			actions = append(actions, fmt.Sprintf("**Set %s.** It is newly required by %s.", code(c.Subject), files))
		case c.From == c.Subject:
			actions = append(actions, fmt.Sprintf("**Set %s.** It no longer has a default in %s.", code(c.Subject), files))
		default:
			actions = append(actions, fmt.Sprintf("**Set %s.** It replaces %s, and is required by %s.", code(c.Subject), code(c.From), files))
		}
	}
	return actions
}

func (w *writer) apiActions() []string {
	var actions []string
	if gone := w.changes.Of(diff.VersionRemoved, diff.VersionUnserved); len(gone) > 0 {
		actions = append(actions, "**Stop using the API versions that are no longer served:**"+apis(gone))
	}
	if gone := w.changes.Of(diff.VersionRemoved, diff.VersionRetired); len(gone) > 0 {
		names := distinct(gone, func(c diff.Change) string { return c.Version })
		actions = append(actions, fmt.Sprintf("**If a cluster has ever stored objects as %s, migrate them first.** "+
			"The API server refuses a CRD that drops a version which is still in its `status.storedVersions`.",
			strings.Replace(codes(names), "` and `", "` or `", 1)))
	}
	if gone := distinct(w.changes.Of(diff.CRDRemoved), bySubject); len(gone) > 0 {
		actions = append(actions, fmt.Sprintf("**Stop using %s.** %s no longer part of the release.", codes(gone), phrase.ByNumber(len(gone), "That CRD is", "Those CRDs are")))
	}
	if slices.ContainsFunc(w.schemaChanges(), func(c diff.Change) bool { return !c.IsInStatus() }) {
		actions = append(actions, "**Check your manifests** against the changed fields that are listed under API versions.")
	}
	return actions
}

func (w *writer) fileActions() []string {
	var actions []string
	if gone := distinct(w.changes.Of(diff.TemplateRemoved), bySubject); len(gone) > 0 {
		actions = append(actions, fmt.Sprintf("**Stop using %s.** %s no longer published.", phrase.Series(gone, namesShown, templateName), phrase.ByNumber(len(gone), "It is", "They are")))
	}
	if files := distinct(w.changes.Of(diff.ExpansionNeeded), bySubject); len(files) > 0 {
		actions = append(actions, fmt.Sprintf("**If you install with `kubectl apply` or a GitOps tool, expand the variables in %s first.** %s had none.",
			codes(files), phrase.Opening(w.previous)))
	}
	return actions
}

func (w *writer) newTemplates() []string {
	added := distinct(w.changes.Of(diff.TemplateAdded), bySubject)
	if len(added) == 0 || !w.compared {
		return nil
	}
	return []string{"New: " + phrase.Series(added, namesShown, templateName) + "."}
}

// templateName calls a template by the flavor that users ask for.
func templateName(file string) string {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if flavor, found := strings.CutPrefix(stem, "cluster-template-"); found {
		return "the flavor " + code(flavor)
	}
	return code(file)
}
