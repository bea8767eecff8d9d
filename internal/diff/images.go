package diff

import (
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// compareManagers looks at the Deployments of a provider's components.
func (c *comparison) compareManagers(pairs []*pair) {
	olds := map[*artifact.Object]*artifact.Object{}
	for _, p := range pairs {
		olds[p.object] = p.old
	}
	for _, m := range c.after.all {
		if m.object.Kind == "Deployment" && m.object.Document.File.Role == capi.Components {
			c.compareImages(olds[m.object], m.object)
		}
	}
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
