// Package rule says what a rule is and what it reports.
//
// A [Rule] is one kind of fault: a permanent id, the texts of its page in "compatctl explain", and a function. The
// function is given a [Pass], reads the artifact.Set in it, and calls [Pass.Report] for each occurrence. It does no
// I/O, holds no client's version number, and chooses no severity: it says what a file needs, and the engine judges that.
//
// A [Finding] is one of two things:
//
//   - A defect is wrong for every version of every client, as invalid YAML is.
//   - A need names, in a [Need], the versions of one client that can take the file. They come from the matrix, usually
//     through [Needs].
//
// Either is certain, or is marked Possible because it depends on values, a branch or the cluster, or is a heuristic.
// Only what is certain can be an error or narrow the compatible range. When in doubt, mark it: a false error is worse
// than a miss.
//
// A rule on objects need not know where they came from. If they lie in only some variants of a unit, the engine
// confines the finding to those. A rule that lacks what it needs calls [Pass.NotChecked], so that nothing passes in silence.
package rule
