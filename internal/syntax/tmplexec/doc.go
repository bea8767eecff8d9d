// Package tmplexec executes the trees that text/template parses, with the option missingkey=zero. It gives the same
// text and fails at the same actions as text/template, and a test compares the two. It exists for what that
// package cannot do:
//
//   - It behaves as any version of Go does. Where they differ, it asks [Host.Has].
//   - It maps the output back to the source, also through named templates, and knows who wrote each piece of it.
//   - It runs for many versions of a program at once. A value may differ by version (see [Axis]), and versions part
//     ways only when a branch or the output depends on the difference.
//   - It stops at a [Budget] of steps and bytes, and survives data that contains itself.
package tmplexec
