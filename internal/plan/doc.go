// Package plan works out the way from what a cluster has to a version of Kubernetes, Cluster API, Helm or Flux.
//
// The planner keeps a model of the cluster: the version of each of those four, and each release, applied object and
// provider with what its findings say about other versions. It moves the model forward one hop at a time, as far as
// the skew rules allow. Before a hop it looks for what the hop would newly break, finds a step that mends each, and
// applies that step to the model. So later hops are planned for the cluster as it will be by then.
//
// A hop may need hops of another client first: a new Cluster API needs a recent Kubernetes, and a new Kubernetes needs
// a Cluster API that supports it.
//
// Likewise a release of a chart or provider may need a newer component, which is then upgraded first.
//
// Nothing here writes to the cluster.
package plan
