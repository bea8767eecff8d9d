// Package installed is the source cluster:, which stands for all that is installed in a cluster.
//
// [Read] takes an [Inventory]: Helm releases, what kubectl and other clients last applied, CRDs, the objects of Flux and
// Argo CD, the providers of clusterctl and of the Cluster API Operator, and the versions of nodes. It only lists.
// What it may not list becomes a [Gap].
//
// A [Judge] gives the parts of an inventory to the engine, one release at a time, so that memory does not grow with the
// size of the cluster. [Judge.Scan] joins the reports into one. Package plan uses the parts, and also judges the charts
// and providers that might replace them.
//
// A finding's path names what it is about:
//
//	cluster:/NAMESPACE/KIND/NAME                        an object, as it was last applied
//	cluster:/NAMESPACE/helm/RELEASE/stored/KIND/NAME    an object in the manifest that Helm stored
//	cluster:/NAMESPACE/helm/RELEASE/chart/FILE          a file of the release's chart
//
// No value from the cluster is printed: only names, kinds and versions.
package installed
