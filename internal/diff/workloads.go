package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

func (c *comparison) compareWorkloads() {
	kinds := []string{"Deployment", "DaemonSet", "StatefulSet", "ReplicaSet"}
	before, after := c.before.index(kinds...), c.after.index(kinds...)
	for _, workload := range after.all {
		old := c.predecessor(workload, before, after)
		if old != nil && hasFixedSelector(workload) {
			c.compareSelectors(old, workload)
		}
		if workload.Kind == "Deployment" && workload.Document.File.Role == capi.Components {
			c.compareImages(old, workload)
		}
	}
}

func title(o *artifact.Object) string { return o.Kind + " " + o.Show("metadata", "name") }

// hasFixedSelector leaves out the first beta APIs, which let most selectors change, and namesakes in other groups.
func hasFixedSelector(o *artifact.Object) bool {
	return strings.HasPrefix(o.APIVersion, "apps/") && (o.APIVersion != "apps/v1beta1" || o.Kind == "StatefulSet")
}

func (c *comparison) compareSelectors(old, workload *artifact.Object) {
	value := func(n *yamldoc.Node) string { return n.Text() }
	if from, to := selector(old, value), selector(workload, value); from == to || from == "" || to == "" {
		return
	}
	key, _ := workload.Node.Get("spec").Entry("selector")
	c.add(Change{
		Kind: SelectorChanged, Subject: title(workload), At: workload.Document.At(key),
		From: selector(old, old.Document.Show), To: selector(workload, workload.Document.Show),
	})
}

// selector returns a workload's selector in one form. The old APIs take a missing one from the pod's labels.
func selector(o *artifact.Object, show func(*yamldoc.Node) string) string {
	stated := o.Node.Get("spec", "selector")
	labels := stated.Get("matchLabels")
	if stated == nil && o.APIVersion != "apps/v1" {
		labels = o.Node.Get("spec", "template", "metadata", "labels")
	}
	matched := map[string]string{}
	for key, value := range labels.Entries() {
		matched[key.Value] = show(key) + "=" + show(value)
	}
	terms := slices.Sorted(maps.Values(matched))
	for _, expression := range stated.Get("matchExpressions").Items() {
		var values []string
		for _, value := range expression.Get("values").Items() {
			values = append(values, show(value))
		}
		terms = append(terms, show(expression.Get("key"))+" "+show(expression.Get("operator"))+" ("+strings.Join(values, ",")+")")
	}
	return strings.Join(terms, ",")
}

// compareImages reports a manager image whose tag is the previous release's version, or an older version
// that did not change between the releases. old may be nil.
func (c *comparison) compareImages(old, deployment *artifact.Object) {
	image, named := managerImage(deployment)
	tag := tagOf(deployment.Document.Show(image))
	version, err := matrix.ParseVersion(tag)
	current, previous := c.after.Version, c.before.Version
	if err != nil || current.IsZero() || version.Compare(current) == 0 || !previous.IsZero() && previous.Compare(current) == 0 {
		return
	}
	stale := !previous.IsZero() && version.Compare(previous) == 0
	if !stale && named && old != nil && strings.Count(tag, ".") >= 2 {
		oldImage, _ := managerImage(old)
		stale = tagOf(old.Document.Show(oldImage)) == tag && version.Compare(current) < 0
	}
	if stale {
		c.add(Change{Kind: ImageStale, Subject: title(deployment), From: tag, At: deployment.Document.At(image)})
	}
}

// managerImage returns the image of the container that clusterctl knows as the manager, else that of
// the only container. A sidecar has versions of its own, which may happen to be the provider's.
func managerImage(deployment *artifact.Object) (image *yamldoc.Node, named bool) {
	containers := deployment.Node.Get("spec", "template", "spec", "containers").Items()
	for _, container := range containers {
		if container.Text("name") == "manager" {
			return container.Get("image"), true
		}
	}
	if len(containers) == 1 {
		return containers[0].Get("image"), false
	}
	return nil, false
}

// tagOf returns "" for an image without a tag. The rest of the name may hold placeholders.
func tagOf(image string) string {
	image, _, _ = strings.Cut(image, "@")
	i := strings.LastIndexAny(image, ":/")
	if i < 0 || image[i] == '/' {
		return ""
	}
	return image[i+1:]
}
