package artifact

// The paths of findings that are about no file.
const (
	ClusterPath = "<cluster>"
	CommandPath = "<command>"
)

// Install is what is known of the cluster that a command line would install the files into.
type Install struct {
	CRDs map[string]LiveCRD // by name, those of the files that the cluster has; nil if no cluster was read
}

// LiveCRD is what a cluster says of a CRD.
type LiveCRD struct {
	Storage string   // the version in which objects are written now
	Stored  []string // every version in which some may still lie
}
