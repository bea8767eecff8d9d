package artifact

import (
	"slices"

	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
)

// CoreLabel is the label of Cluster API's core provider.
const CoreLabel = "cluster-api"

// ClusterCRD is the core provider's CRD whose storage version tells a cluster's contract.
const ClusterCRD = "clusters.cluster.x-k8s.io"

// The paths of findings that are about no file.
const (
	ClusterPath = "<cluster>"
	CommandPath = "<command>"
)

// Install is what a command line would install, and where.
type Install struct {
	CRDs map[string]LiveCRD // by name, those of the files that the cluster has; nil if no cluster was read

	// The rest is about clusterctl, and is zero for another program.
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

// LiveCRD is what a cluster says of a CRD.
type LiveCRD struct {
	Storage string   // the version in which objects are written now
	Stored  []string // every version in which some may still lie
}

// Target is a provider release that clusterctl would install.
type Target struct {
	Label      string
	Tag        string
	Version    matrix.Version
	Namespace  string // as the command names it, or ""
	Latest     bool   // clusterctl chose the version
	Prerelease bool   // by clusterctl's measure: the tag has any suffix
	Provider   *Provider
	Own        *Record   // what the release itself publishes; may be nil
	Newest     []*Record // what the provider's newest releases publish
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
	Contract  string // "" if it is unknown, or was not needed
}

// Obstacle is a fault of a provider's newest release that clusterctl meets on its way to another.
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

// Unset returns the variables of a components file for which the installing clusterctl would find no value.
func (s *Set) Unset(f *File) []*subst.Variable {
	template := f.Template
	if dialect := DialectOf(s.Client(Clusterctl), s.Install.Clusterctl); !dialect.Operators {
		template, _ = subst.Parse(f.Source, dialect) // without operators nothing nests, so it cannot fail
	}
	return slices.DeleteFunc(slices.Clone(template.Variables), func(v *subst.Variable) bool {
		_, set := s.Values(v.Name)
		return set || !v.Required
	})
}
