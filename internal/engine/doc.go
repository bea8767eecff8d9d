// Package engine runs the rules over a release and judges what they report. It names no client.
//
// # A run
//
// A [Request] holds all that a run needs. [Load] reads its sources into an artifact.Set, and the previous release
// into another. [Run.Judge] runs the rules and returns the report. No caller edits the set or the report.
//
// # Judging
//
//  1. Each rule reports defects, which are wrong for every version, and needs, which name the versions of one client
//     that can take the file. Either is certain or only possible.
//  2. What a rule found in several variants of a unit becomes one finding, confined to the versions that give those
//     variants (variants.go, branches.go).
//  3. A client's compatible range is the intersection of its certain needs. It is empty if there is a certain defect
//     (outcome.go).
//  4. The versions that must work are a promise. It comes from the request, else from the policy file, else from what
//     could take the previous release, else from the unit's own audience (promise.go).
//  5. A table gives each need its severity, from the promise and the other needs (severity.go).
//  6. Findings get their line and excerpt, without anything that must not be printed (position.go).
//  7. Waivers take findings out (waive.go). In a gate, a warning that the previous release had too becomes a note
//     (inherit.go). Any error that is left makes the verdict incompatible.
package engine
