// Package kubeadm holds the rules about the flags that kubeadm passes to a workload cluster's programs.
package kubeadm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/components"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// Rules lists the rules of this package.
var Rules = []*rule.Rule{unknownFlag, unknownGate}

// flag is one entry of extraArgs or kubeletExtraArgs.
type flag struct {
	object      *artifact.Object
	program     string
	name, value *yamldoc.Node
}

// Where kubeadm's configuration lies in Cluster API's kinds.
var configPaths = map[string][]string{
	"KubeadmControlPlane":         {"spec", "kubeadmConfigSpec"},
	"KubeadmControlPlaneTemplate": {"spec", "template", "spec", "kubeadmConfigSpec"},
	"KubeadmConfig":               {"spec"},
	"KubeadmConfigTemplate":       {"spec", "template", "spec"},
}

// flagsIn returns the flags of all kubeadm configurations in a set.
func flagsIn(set *artifact.Set) []flag {
	var flags []flag
	for o := range set.Objects() {
		var cluster *yamldoc.Node
		var nodes []*yamldoc.Node
		switch path := configPaths[o.Kind]; {
		case path != nil && isClusterAPI(o):
			config := o.Node.Get(path...)
			nodes = append(nodes, config.Get("initConfiguration"), config.Get("joinConfiguration"))
			if o.Kind != "KubeadmConfigTemplate" { // a worker only joins, and starts no control plane
				cluster = config.Get("clusterConfiguration")
			}
		case strings.HasPrefix(o.APIVersion, "kubeadm.k8s.io/"):
			cluster = o.Node
			nodes = append(nodes, o.Node)
		default:
			continue
		}
		flags = appendFlags(flags, o, components.APIServer, cluster.Get("apiServer", "extraArgs"))
		flags = appendFlags(flags, o, components.ControllerManager, cluster.Get("controllerManager", "extraArgs"))
		flags = appendFlags(flags, o, components.Scheduler, cluster.Get("scheduler", "extraArgs"))
		for _, n := range nodes {
			flags = appendFlags(flags, o, components.Kubelet, n.Get("nodeRegistration", "kubeletExtraArgs"))
		}
	}
	return flags
}

func isClusterAPI(o *artifact.Object) bool {
	return strings.Contains(o.APIVersion, "cluster.x-k8s.io/")
}

// appendFlags reads both forms of the arguments: a mapping, and a list of names and values.
func appendFlags(flags []flag, o *artifact.Object, program string, args *yamldoc.Node) []flag {
	add := func(name, value *yamldoc.Node) {
		if name.Text() != "" && !o.Document.HasDummyValue(name) {
			flags = append(flags, flag{o, program, name, value})
		}
	}
	for name, value := range args.Entries() {
		add(name, value)
	}
	for _, item := range args.Items() {
		add(item.Get("name"), item.Get("value"))
	}
	return flags
}

// workload is the Kubernetes version of the cluster that a configuration is for.
type workload struct {
	version matrix.Version // never print it: it may be a variable's value
	shown   string
	// mayBePatched says that a ClusterClass with patches stands between, and may change the flags.
	mayBePatched bool
}

// workloads finds the versions for which configurations are used.
type workloads struct {
	set   *artifact.Set
	known map[*artifact.Object][]workload
}

// of returns the known versions of the machines that use a configuration.
func (w workloads) of(config *artifact.Object) []workload {
	if found, isKnown := w.known[config]; isKnown {
		return found
	}
	var found []workload
	add := func(o *artifact.Object, n *yamldoc.Node, mayBePatched bool) {
		v, err := matrix.ParseVersion(n.Text())
		isNew := !slices.ContainsFunc(found, func(other workload) bool { return other.version.Compare(v) == 0 })
		if err == nil && isNew && !o.Document.HasDummyValue(n) {
			found = append(found, workload{v, o.Document.Show(n), mayBePatched})
		}
	}
	if config.Kind == "KubeadmControlPlane" {
		add(config, config.Node.Get("spec", "version"), false)
	} else {
		for o := range w.set.Objects() {
			if isBeside(o, config) {
				add(o, versionFor(o, config), false)
			}
			if o.Kind == "ClusterClass" && isClusterAPI(o) && isBeside(o, config) && refersTo(o.Node.Get("spec"), config) {
				for _, cluster := range w.clustersOf(o) {
					add(cluster, cluster.Node.Get("spec", "topology", "version"), o.Node.Get("spec", "patches").Len() > 0)
				}
			}
		}
	}
	w.known[config] = found
	return found
}

// refersTo reports whether a reference to a configuration lies anywhere in a node.
func refersTo(n *yamldoc.Node, config *artifact.Object) bool {
	if n.Text("kind") == config.Kind && n.Text("name") == config.Name {
		return true
	}
	for child := range n.Children() {
		if refersTo(child, config) {
			return true
		}
	}
	return false
}

func (w workloads) clustersOf(class *artifact.Object) []*artifact.Object {
	var clusters []*artifact.Object
	for o := range w.set.Objects() {
		topology := o.Node.Get("spec", "topology")
		if o.Kind == "Cluster" && topology != nil && cmp.Or(topology.Text("class"), topology.Text("classRef", "name")) == class.Name {
			clusters = append(clusters, o)
		}
	}
	return clusters
}

// isBeside reports whether two objects are applied together. Flavors reuse names, so they must share a file.
func isBeside(a, b *artifact.Object) bool {
	sharesVariant := slices.ContainsFunc(a.Document.Variants, func(v *artifact.Variant) bool { return slices.Contains(b.Document.Variants, v) })
	return sharesVariant && a.Document.File == b.Document.File
}

// versionFor returns the version that an object gives the machines that use a configuration, or nil.
func versionFor(o, config *artifact.Object) *yamldoc.Node {
	switch {
	case !isClusterAPI(config):
		if o.Kind == "ClusterConfiguration" {
			return o.Node.Get("kubernetesVersion")
		}
	case isClusterAPI(o):
		machine := cmp.Or(o.Node.Get("spec", "template", "spec"), o.Node.Get("spec"))
		reference := machine.Get("bootstrap", "configRef")
		if reference.Text("kind") == config.Kind && reference.Text("name") == config.Name {
			return machine.Get("version")
		}
	}
	return nil
}
