package contract

import (
	_ "crypto/sha256" // the reference parser accepts only digests whose hash is linked in
	_ "crypto/sha512"
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

var imageName = &rule.Rule{
	ID:      "image-name",
	Summary: "An image name that clusterctl refuses, such as one without a registry",
	Breaks: "All but the earliest clusterctl versions parse every image of the components, to apply overrides, and accept only the canonical form. " +
		"Kubernetes would pull `example/controller:v1`, but `clusterctl init` stops with \"repository name must be canonical\".",
	Fix:         "Write the registry, and `library/` for an official image on Docker Hub: `docker.io/library/busybox:1.36`.",
	Limitations: "Like clusterctl it reads only the Deployments and DaemonSets of the components. It does not ask whether the image exists.",
	Evidence:    "https://github.com/k8s-proxmox/cluster-api-provider-proxmox/issues/44",
	Check: func(p *rule.Pass) {
		clusterctl := p.Set.Client(capi.Clusterctl)
		if clusterctl == nil {
			return
		}
		for _, provider := range capi.Providers(p.Set) {
			for _, o := range slices.Concat(installed(provider, "Deployment"), installed(provider, "DaemonSet")) {
				pod := o.Node.Get("spec", "template", "spec")
				for _, container := range slices.Concat(pod.Get("initContainers").Items(), pod.Get("containers").Items()) {
					checkImage(p, clusterctl, o.Document, container.Get("image"))
				}
			}
		}
	},
}

func checkImage(p *rule.Pass, clusterctl *matrix.Client, d *artifact.Document, image *yamldoc.Node) {
	if image.Type() != yamldoc.String || d.HasDummyValue(image) || strings.Contains(image.Value, "${") && d.Origins(image) == srcmap.Literal {
		return
	}
	if _, err := reference.ParseNamed(image.Value); err == nil {
		return
	}
	why, fix := "it is not a valid name", "write REGISTRY/NAME:TAG, with the name in lower case"
	if full, err := reference.ParseNormalizedNamed(image.Value); err == nil {
		why, fix = "the name is not written in full", "write the registry too, and library/ for an official image on Docker Hub"
		if d.Origins(image)&srcmap.Supplied == 0 {
			fix = "write it in full: Kubernetes reads it as " + full.String()
		}
	}
	need := rule.Needs(clusterctl, "image.any-name")
	need.WarnIfUnrequested = true
	p.Report(rule.Finding{
		At: d.At(image), Need: need, Message: fmt.Sprintf("refuses the image %q: %s", d.Show(image), why),
		Detail: `clusterctl init stops with "couldn't parse image name" before it installs anything.`, Fix: fix,
	})
}
