package engine

import "github.com/compatctl/compatctl/compat/result"

// situation is all that the severity of a need depends on.
type situation struct {
	reach

	possible          bool // the need is not certain
	aboutTheStep      bool // it is a fault of the step from the previous release
	warnIfUnrequested bool // no author means to have it

	server      bool // the client is a server, which is judged only for versions that must work
	hasPromise  bool // some versions should work
	firmPromise bool // and dropping one of them is not allowed
	nothingLeft bool // the certain needs together leave no version
	soleCulprit bool // one of them alone leaves none of the target
}

// hidden is the severity of a need that is not worth reporting.
const hidden result.Severity = ""

// severityPolicy is read from the top, and the first row that applies decides.
var severityPolicy = []struct {
	applies  func(situation) bool
	severity result.Severity
}{
	// Certain, and breaks a version that must work.
	{func(s situation) bool { return !s.possible && s.breaksPromised && s.firmPromise }, result.Error},
	// Certain, and a reason why no version can take the files.
	{func(s situation) bool { return !s.possible && s.isToBlame() }, result.Error},
	// Certain, and the step from the previous release fails. That is no way to drop a version.
	{func(s situation) bool { return !s.possible && s.aboutTheStep && (s.breaksPromised || !s.hasPromise) }, result.Error},
	// Possible, and only for versions that a certain need has dropped already.
	{func(s situation) bool { return s.possible && !s.firmPromise && !s.breaksCompatible }, hidden},
	// Drops versions where that is allowed, and another need drops all of those and more.
	{func(s situation) bool { return !s.possible && s.breaksPromised && !s.setsBound && !s.nothingLeft }, hidden},
	// May break a version that should work, or drops one where that is allowed.
	{func(s situation) bool { return s.breaksPromised }, result.Warning},

	// From here on, no version that should work is affected.

	// Possible, and about a server or about versions that something else rules out.
	{func(s situation) bool { return s.possible && (s.server || !s.breaksCompatible) }, hidden},
	// Possible, for versions other than those that should work.
	{func(s situation) bool { return s.possible && s.hasPromise }, result.Note},
	// Possible, and nobody has said which versions must work.
	{func(s situation) bool { return s.possible }, result.Warning},
	// Certain, surely a mistake, nobody has said which versions should work, and no other bound lies beyond it.
	{func(s situation) bool {
		return s.warnIfUnrequested && !s.hasPromise && s.breaksSomeTarget && (s.setsBound || s.nothingLeft)
	}, result.Warning},
	// Certain, and explains a bound of the compatible range, or why a server has none.
	{func(s situation) bool { return s.setsBound || s.nothingLeft && s.server }, result.Note},
}

func (s situation) severity() result.Severity {
	for _, row := range severityPolicy {
		if row.applies(s) {
			return row.severity
		}
	}
	return hidden
}

// isToBlame reports whether the need is why no version is left. If one need does that alone, the others are innocent.
func (s situation) isToBlame() bool {
	if !s.nothingLeft || s.firmPromise || s.server {
		return false
	}
	return s.breaksWholeTarget || s.breaksSomeTarget && !s.soleCulprit
}
