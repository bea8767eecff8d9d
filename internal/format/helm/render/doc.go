// Package render runs a chart's templates as each version of Helm does, for each version of Kubernetes.
//
// It does not run once for each pair. An execution is for one pair, and asks the version data only where versions
// differ; the versions that would have given the same answers share its result (see tmplexec.Axis). That is done for
// each template by itself, so a guard in one file does not make the others run again. [Renderer.Render] goes on
// until every pair is in some [Case].
//
// The templates are strangers' code. They read nothing but the chart and the values. The clock, random functions and
// key generation give fixed stand-ins, lookup finds nothing, and all work counts against a budget.
package render
