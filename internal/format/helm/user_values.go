package helm

import "github.com/compatctl/compatctl/matrix"

// DefaultRelease is the name that stands in for a release's own, as in helm template.
const DefaultRelease = "release-name"

// UserValues is what a command line, a policy file or another unit says about rendering a chart.
// The zero value is the chart's defaults, as release-name in default. No value in it is ever shown.
type UserValues struct {
	Values map[string]any
	// AllDocuments is Values as a Helm reads them that goes past the first document of a file; nil if that is the same.
	AllDocuments map[string]any
	// Defaults, if set, replace the chart's own values, as helm upgrade --reuse-values does.
	Defaults map[string]any
	// OnlyForCharts says that some of this means nothing to any other format, as a values file does. --set also names variables.
	OnlyForCharts bool
	// Err is why the values could not be read. It is an error once there is a chart.
	Err error
	// Complete says that the chart is installed with just these values, so that one which it asks for is a fault.
	Complete bool
	// Incomplete says that there are more values, which could not be read. All that is found is then only possible.
	Incomplete bool

	Name, Namespace string
	Upgrade         bool
	Revision        int // 0 stands for 1, or for 2 in an upgrade

	Helm matrix.Set // the versions to render for; empty stands for all
	// APIVersions are served beside Kubernetes' own, as GROUP/VERSION or GROUP/VERSION/KIND.
	APIVersions []string
	// OnlyAPIVersions says that APIVersions are all that is served, as when they were read from a cluster.
	OnlyAPIVersions bool

	SkipsCRDs   bool // crds/ is not applied
	SkipsCI     bool // ci/*values.yaml are not tried; Complete and Incomplete imply it
	SkipsSchema bool // values.schema.json is not applied
	SkipsHooks  bool
	SkipsPolicy bool // the values in the policy file are not used; Complete and Incomplete imply it
	Explore     bool // each switch is turned once
	// PostRenderer names a program that may change the objects, so that all which is found in them is only possible.
	PostRenderer string
	// NotStored says that the release is not kept in a Secret or a ConfigMap, as with helm template.
	NotStored bool
}

func (u UserValues) hasValues() bool {
	return len(u.Values) > 0 || len(u.AllDocuments) > 0 || u.Defaults != nil
}
