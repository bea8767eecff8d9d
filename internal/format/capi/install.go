package capi

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
)

// CoreLabel is the label of Cluster API's core provider.
const CoreLabel = "cluster-api"

// ClusterCRD is the core provider's CRD whose storage version tells a cluster's contract.
const ClusterCRD = "clusters.cluster.x-k8s.io"

// Install is what a clusterctl command would install, and where.
type Install struct {
	CRDs map[string]artifact.LiveCRD // as in artifact.Install

	Clusterctl      matrix.Version
	Upgrade         bool
	Contract        string // --contract
	TargetNamespace string
	Topology        bool // CLUSTER_TOPOLOGY is true in the environment
	MigratesCRDs    bool // it first rewrites objects whose stored version the new CRD drops
	Targets         []*Target
	Installed       []*Installed
	Obstacles       []Obstacle
}

// Generation is a clusterctl generate cluster that is being checked.
type Generation struct {
	Clusterctl matrix.Version
	Workload   matrix.Version // the Kubernetes of the new cluster; zero if unknown. It may be a variable's value.
}

// GenerationOf returns the clusterctl generate cluster that a set is judged for, or nil.
func GenerationOf(set *artifact.Set) *Generation { return artifact.Setting[*Generation](set) }

// IsOwnProvider reports whether Cluster API itself releases a provider: the core and the kubeadm ones.
func IsOwnProvider(label string) bool {
	return label == CoreLabel || label == "bootstrap-kubeadm" || label == "control-plane-kubeadm"
}

// Target is a provider release that clusterctl would install.
type Target struct {
	Label        string
	Tag          string
	Version      matrix.Version
	Namespace    string    // as the command names it, or ""
	Latest       bool      // clusterctl chose the version
	Prerelease   bool      // by clusterctl's measure: the tag has any suffix
	Folder       string    // the folder of its files among the sources
	MetadataPath string    // the original path of its metadata file
	Provider     *Provider // what was loaded from Folder
	Own          *Record   // what the release itself publishes; may be nil
	Newest       []*Record // what the provider's newest releases publish
	// Digests holds the SHA-256 of each file that is installed, by its name in the release.
	Digests map[string]string
}

// Record is a published compatibility.yaml.
type Record struct {
	*record.Record

	Path string
}

// Installed is an entry of the cluster's provider inventory.
type Installed struct {
	Label     string
	Namespace string
	Version   matrix.Version
	Contract  string  // "" if it is unknown, or was not needed
	Own       *Record // what the release publishes, if an upgrade leaves it in place; may be nil
}

// Obstacle is a fault in a provider's newest release. clusterctl reads that release even when it installs another.
type Obstacle struct {
	Path    string
	Cause   string
	Certain bool
}

// Target returns the release that would be installed for a label, or nil.
func (i *Install) Target(label string) *Target {
	if at := slices.IndexFunc(i.Targets, func(t *Target) bool { return t.Label == label }); at >= 0 {
		return i.Targets[at]
	}
	return nil
}

// Current returns the installed provider with a label, in that namespace unless it is "". It may be nil.
func (i *Install) Current(label, namespace string) *Installed {
	for _, p := range i.Installed {
		if p.Label == label && (namespace == "" || p.Namespace == namespace) {
			return p
		}
	}
	return nil
}

// CoreContract returns the contract that the core provider has once the command has run, or "".
func (i *Install) CoreContract() string {
	if core := i.Target(CoreLabel); core != nil && core.Provider != nil {
		return core.Provider.Contract.Name
	}
	return i.ClusterContract()
}

// ClusterContract returns the contract that the cluster is on now, or "".
func (i *Install) ClusterContract() string {
	if core := i.Current(CoreLabel, ""); core != nil && core.Contract != "" {
		return core.Contract
	}
	return i.CRDs[ClusterCRD].Storage
}

// Admits reports whether a version of clusterctl lets a core provider of one contract run beside a provider of another.
func Admits(clusterctl *matrix.Client, v matrix.Version, core, other string) bool {
	return core == other || clusterctl.Has(v, "admits."+core+"."+other)
}

// Unset returns the variables of a file for which the clusterctl that is being checked would find no value.
func Unset(s *artifact.Set, f *artifact.File) []*subst.Variable {
	template := f.Template
	var version matrix.Version
	if generation := GenerationOf(s); generation != nil {
		version = generation.Clusterctl
	} else {
		version = InstallOf(s).Clusterctl
	}
	if dialect := artifact.DialectOf(s.Client(Clusterctl), version); !dialect.Operators {
		template, _ = subst.Parse(f.Source, dialect) // without operators nothing nests, so it cannot fail
	}
	return slices.DeleteFunc(slices.Clone(template.Variables), func(v *subst.Variable) bool {
		_, set := s.Values(v.Name)
		return set || !v.Required
	})
}

// InstallOf returns the clusterctl command that a set is judged for, or nil.
func InstallOf(set *artifact.Set) *Install { return artifact.Setting[*Install](set) }

// identify links each target to its loaded provider. It also gives the provider what only clusterctl's configuration
// knows: its label, and the original path of its metadata file. A nil Install has no targets.
func (i *Install) identify(providers []*Provider) error {
	if i == nil {
		return nil
	}
	for _, target := range i.Targets {
		at := slices.IndexFunc(providers, func(p *Provider) bool { return p.Folder == target.Folder })
		if at < 0 {
			return fmt.Errorf("%s: it holds no provider's files", target.Folder)
		}
		target.Provider = providers[at]
		target.Provider.Label = target.Label
		if metadata := target.Provider.Metadata; metadata != nil {
			metadata.Path = target.MetadataPath
			for _, d := range metadata.Documents {
				d.SeparatorAt.Path = target.MetadataPath
			}
		}
	}
	return nil
}
