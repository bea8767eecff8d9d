// Package artifact is the model that rules are given, and the loader that builds it. It names no client and reads
// no disk: sources come from package releases, and all that is peculiar to an ecosystem comes from a [Format].
//
// # The model
//
// A [Set] is everything that one run judges, or the previous release that it is compared with. It holds units.
//
// A [Unit] is one thing that is released or installed: a provider, a chart, an addon channel, or some loose
// manifests. It owns files, and names the clients that consume it. What its format knows beyond that is in
// [Unit.Model], which the format's own rules get with [Models].
//
// A [Variant] is what a unit gives for one class of client versions and one set of values: the documents that would
// be sent to a cluster. Rules on objects read [Set.Objects], which yields the objects of all variants, each once. So
// such a rule knows no format. The engine works out which variants a finding lies in, and judges it for those.
//
// A [File] is source text. A [Document] is one YAML document after expansion or rendering, with a map from its text
// back to the source, and an [Object] is a Kubernetes object in it. A [Location] always points into a File.
//
// # Loading
//
// A [Loader] offers the sources to each format in turn. First every format claims its files and returns units.
// Then, when all clients of the run are known, every format expands its units into variants.
//
// # Values
//
// A value that was supplied may be a credential, and one that is not known gets a stand-in, which proves nothing.
// So may the values of a Secret. Quote only through [Document.Show] and [Location.Text], which mask both, and
// ask [Document.HasDummyValue] before judging a value.
package artifact
