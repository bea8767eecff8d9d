package installing

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

var workloadAPI = &rule.Rule{
	ID:          "workload-api-not-served",
	Summary:     "An addon in a cluster template that uses an API which the workload cluster's version does not serve",
	Breaks:      "The cluster comes up, and its ClusterResourceSet never applies the addon. If that is the network plugin, no node becomes ready.",
	Fix:         "Use a newer template, or a Kubernetes version that serves the API.",
	Limitations: "It reads the manifests in the ConfigMaps, and in the `stringData` of the Secrets, that a ClusterResourceSet names. Only `check -- clusterctl generate cluster` runs it.",
	Evidence:    "https://cluster-api.sigs.k8s.io/tasks/cluster-resource-set",
	Check:       checkWorkloadAPIs,
}

func checkWorkloadAPIs(p *rule.Pass) {
	generation, server := capi.GenerationOf(p.Set), p.Set.Client(kube.Client)
	if generation == nil || generation.Workload.IsZero() || server == nil {
		return
	}
	named := map[[2]string]bool{}
	for o := range p.Set.Objects() {
		if o.Kind == "ClusterResourceSet" {
			for _, resource := range o.Node.Get("spec", "resources").Items() {
				named[[2]string{resource.Text("kind"), resource.Text("name")}] = true
			}
		}
	}
	for o := range p.Set.Objects() {
		if !named[[2]string{o.Kind, o.Name}] {
			continue
		}
		manifests := o.Node.Get("data")
		if o.Kind == "Secret" {
			manifests = o.Node.Get("stringData")
		}
		for _, text := range manifests.Entries() {
			checkAddon(p, o.Document, text, server, server.JudgedAs(generation.Workload))
		}
	}
}

// checkAddon checks the manifests in one value. It does not print the workload's version, which may be a variable's value.
func checkAddon(p *rule.Pass, d *artifact.Document, text *yamldoc.Node, server *matrix.Client, workload matrix.Version) {
	for _, chunk := range yamldoc.Split(text.Value) {
		addon, err := yamldoc.Parse(text.Value[chunk.Start:chunk.End])
		if err != nil || addon.Root.Get("apiVersion") == nil {
			continue // embedded-invalid reports what does not parse
		}
		apiVersion, kind := addon.Root.Get("apiVersion"), addon.Root.Text("kind")
		api, isBuiltin := server.Capability("api." + apiVersion.Value + "." + kind)
		if !isBuiltin || api.Versions.Contains(workload) {
			continue
		}
		start := d.OffsetIn(text, chunk.Start+apiVersion.Offset)
		end := min(start+len(apiVersion.Value), len(d.Text))
		what := apiVersion.Value + " " + kind
		if d.Mapped.Origins(start, end)&srcmap.Supplied != 0 {
			what = "the API of an object in a variable's value"
		}
		p.Report(rule.Finding{
			At: d.AtText(start, end), Message: "the workload cluster's Kubernetes version does not serve " + what,
			Detail: "The ClusterResourceSet cannot apply the addon.", Fix: fmt.Sprintf("use a newer template, or Kubernetes %s", api.Versions.Finals()),
		})
	}
}
