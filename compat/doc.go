// Package compat answers one question: which versions of which client can take these files?
//
// A client is a program that takes Kubernetes release files, such as clusterctl, Helm or kubectl, or the API server
// itself. Package matrix knows what each version of each client can do.
//
// Open the files with package releases, then ask:
//
//   - [Scan] says what the files need, and which versions can take them.
//   - [Gate] says whether a release may be published. It also compares it with the release before.
//
// Both return a [Report]. For each client it has the compatible range: the versions that meet every certain need of
// the files. Each finding is a defect, which no version can take, or a need, which only some versions meet. It is an
// error if it is certain to break every version or one that must work, a warning if it only may break, and a note if
// it just explains a bound. One error makes the verdict incompatible. What could not be checked is listed in
// Report.NotChecked, and no report holds a variable's value.
//
// A Go error means that the question could not be answered. Files that no client can take give a report with
// findings, and no error.
package compat
