package install

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// helmSite is the cluster that a Helm command would change.
type helmSite struct {
	*session

	command *helmCommand
	live    *cluster.Cluster // nil if none was read
	user    helm.UserValues
	applied map[[3]string]*yamldoc.Node // the installed release's objects, by kind, namespace and name
}

// newHelmSite completes the command's values with what Helm would take from the cluster.
func newHelmSite(ctx context.Context, s *session, command *helmCommand, live *cluster.Cluster, user helm.UserValues) *helmSite {
	site := &helmSite{session: s, command: command, live: live, user: user}
	knowsRelease := false
	if live != nil {
		site.user.Namespace = cmp.Or(user.Namespace, live.Namespace)
		if served, err := live.APIVersions(ctx); err != nil {
			s.notChecked("the cluster's APIs, for .Capabilities", whyUnread(err))
		} else {
			site.user.APIVersions = served
			site.user.OnlyAPIVersions = true
		}
		knowsRelease = command.action == "upgrade" && site.readRelease(ctx)
	}
	if site.keepsValues() && !knowsRelease {
		site.user.Incomplete = true
	}
	site.user.Complete = !site.user.Incomplete
	return site
}

// keepsValues reports whether the command starts from the installed release's values, as an upgrade that gives none does.
func (h *helmSite) keepsValues() bool {
	c := h.command
	return c.action == "upgrade" && !c.isOn("reset-values") && (len(h.user.Values) == 0 || c.isOn("reuse-values") || c.isOn("reset-then-reuse-values"))
}

// readRelease reads what Helm has stored of the release, and reports whether it could tell.
func (h *helmSite) readRelease(ctx context.Context) bool {
	const what = "the installed release's values and objects"
	storage := cluster.Secrets
	if h.user.NotStored {
		h.notChecked(what, "HELM_DRIVER keeps them outside the cluster")
		return false
	}
	if strings.HasPrefix(os.Getenv("HELM_DRIVER"), "configmap") {
		storage = cluster.ConfigMaps
	}
	revisions, err := h.live.HelmReleases(ctx, storage, h.user.Namespace, h.user.Name)
	if err != nil {
		h.notChecked(what, whyUnread(err))
		return false
	}
	if len(revisions) == 0 {
		if !h.command.isOn("install") {
			h.notChecked(what, "the namespace has no such release, and Helm will not create one without --install")
		}
		return h.command.isOn("install")
	}
	release, err := revisions[0].Decode()
	if err != nil {
		h.notChecked(what, err.Error())
		return false
	}
	h.user.Upgrade = true
	h.user.SkipsCRDs = true
	h.user.Revision = revisions[0].Revision + 1
	h.indexManifest(release.Manifest)
	if h.keepsValues() {
		h.reuse(release)
	}
	return true
}

func (h *helmSite) reuse(release *cluster.HelmRelease) {
	h.user.Values = chartvalues.Merge(release.Config, h.user.Values)
	if h.user.AllDocuments != nil {
		h.user.AllDocuments = chartvalues.Merge(release.Config, h.user.AllDocuments)
	}
	if h.command.isOn("reuse-values") {
		defaults, _ := chartvalues.Parse(release.Chart.Values) // Helm wrote them as JSON
		h.user.Defaults = chartvalues.Merge(map[string]any{}, defaults)
	}
}

func (h *helmSite) indexManifest(manifest string) {
	h.applied = map[[3]string]*yamldoc.Node{}
	for _, chunk := range yamldoc.Split(manifest) {
		if d, err := yamldoc.Parse(manifest[chunk.Start:chunk.End]); err == nil && d.Root != nil {
			h.applied[h.identify(d.Root)] = d.Root
		}
	}
}

func (h *helmSite) identify(object *yamldoc.Node) [3]string {
	return [3]string{object.Text("kind"), cmp.Or(object.Text("metadata", "namespace"), h.user.Namespace), object.Text("metadata", "name")}
}

// inspectChart reads what the cluster has in place of the chart's objects.
func (h *helmSite) inspectChart(ctx context.Context, set *artifact.Set) (engine.Inspection, error) {
	seen := h.inspect(ctx, h.live, set, h.delivery).seen
	switch {
	case h.live == nil:
	case h.user.PostRenderer != "":
		seen = engine.Inspection{}
		seen.Unchecked = append(seen.Unchecked, notCompared("the post-renderer may change them"))
	case h.user.Incomplete:
		seen.Unchecked = append(seen.Unchecked, notCompared("some of the values are not known"))
	}
	return seen, nil
}

// delivery returns false for a hook that this command does not run.
func (h *helmSite) delivery(o *artifact.Object) (delivery, bool) {
	id := h.identify(o.Node)
	how := delivery{namespace: id[1], lastApplied: func(*artifact.Object) *yamldoc.Node { return h.applied[id] }}
	action := "-install"
	if h.user.Upgrade {
		action = "-upgrade"
	}
	switch events := helm.HookEvents(o); {
	case len(events) > 0:
		how.update = artifact.Recreated
		how.late = true
		return how, slices.ContainsFunc(events, func(event string) bool { return strings.HasSuffix(event, action) })
	case helm.IsFromCRDFolder(o.Document):
		how.update = artifact.Untouched
		how.first = true
	case h.command.action == "template":
		how.update = artifact.Untouched
	case h.command.isOn("force") || h.command.isOn("force-replace"):
		how.update = artifact.Overwritten
	}
	return how, true
}

func notCompared(why string) result.Unchecked {
	return result.Unchecked{What: "the chart's objects against the cluster's", Reason: why}
}
