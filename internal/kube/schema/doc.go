// Package schema knows every field of every built-in kind, by Kubernetes version: its type, when it came and went,
// and its feature gate. Nothing is read until it is asked for, and then only one struct at a time.
//
// The data is in three files, in the format of package table. ./gen writes types.txt and gates.txt from upstream's
// source. curated.txt has what that source does not say in a form that a program can read, and wins over both.
//
// The records are:
//
//	apps/v1.Deployment STRUCT [cluster] [deprecated=V] [removed=V]    a kind; "cluster" if it has no namespace
//	apps.v1.DeploymentSpec                                            a struct, with a member for each field
//	core.v1.PullPolicy enum                                           a string type, with a member for each value
//	SidecarContainers on=V settable=V                                 a feature gate
//
// V is a set of versions, and a missing one stands for all. A gate is on by default in "on", and a cluster may
// choose otherwise in "settable". In curated.txt, a name such as core.Container stands for all versions of the type.
//
// A field's first word is its [Type]. Fields and values may have these words too:
//
//	in=V       the versions whose schema has it, as far as they have the type at all
//	gate=NAME  it works only where this gate is on
//	pointer    its zero value differs from leaving it out
//	default=X  X means the same as leaving it out
//	keys=A,B   the fields that tell the items of a list apart
//	hint       only validation or a hint is lost if a server drops it
//	refused    where its gate is off, the server refuses the object instead of dropping the field
package schema
