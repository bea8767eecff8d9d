// Package validation says what each version of the API server does with a built-in object: which fields it drops,
// and for which faults it refuses the object.
//
// [Fields] follows an object and its schema once, and finds the fields that some version does not keep.
//
// [Faults] validates the object as one version sees it, without the fields that this version drops. While it does so
// it notes every field, value and feature gate that it depended on, which tells it all the versions that behave alike.
// It repeats that until every version is covered, which takes a handful of passes.
//
// The checks are functions of a value, listed in checks.go by the struct that they apply to. They are kept to what is
// certain: a value that is a stand-in, or has the wrong type, is there and satisfies every check. Checks that depend
// on a cluster's settings or state, such as the range of node ports, are left out.
package validation
