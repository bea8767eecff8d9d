package engine

import (
	"slices"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/matrix"
)

// judge gives each need of one client its severity.
type judge struct {
	client  *matrix.Client
	outcome *outcome
	promise promise
	needed  matrix.Set       // the final releases that meet every certain need
	border  []matrix.Version // the releases just outside needed
	target  matrix.Set       // the final releases that the files are meant for
	// soleCulprit is set if one need alone leaves nothing of the target.
	soleCulprit bool
	windows     []window
	reaches     map[string]reach // by the text of a need's set
}

// reach says which versions that matter are among those that a need breaks.
type reach struct {
	affects           string // all that it breaks, as a range
	breaksPromised    bool   // one that should work
	setsBound         bool   // one next to the compatible range, so that the need explains a bound
	breaksCompatible  bool   // one that meets every certain need
	breaksSomeTarget  bool   // one that the files are meant for
	breaksWholeTarget bool   // all of those
}

func newJudge(client *matrix.Client, o *outcome, p promise) *judge {
	j := &judge{client: client, outcome: o, promise: p, target: client.Known(), reaches: map[string]reach{}}
	j.needed = o.needed(client).Finals()
	j.border = Border(client, j.needed)
	var others []finding
	for _, f := range o.findings {
		if !f.certain() || f.Need == nil || f.Need.Client != client {
			continue
		}
		if narrowed := j.target.Intersect(f.Need.Works); f.Need.DeclaresTarget && !narrowed.Finals().IsEmpty() {
			j.target = narrowed
		} else {
			others = append(others, f)
		}
	}
	j.target = j.target.Finals()
	j.soleCulprit = slices.ContainsFunc(others, func(f finding) bool { return j.reach(f.Need.Works).breaksWholeTarget })
	return j
}

// Border returns the releases of a client that are not in a set, and are next to one that is.
func Border(client *matrix.Client, versions matrix.Set) []matrix.Version {
	var border []matrix.Version
	known := client.Releases()
	for i, v := range known {
		neighbours := known[max(0, i-1):min(len(known), i+2)]
		if !versions.Contains(v) && slices.ContainsFunc(neighbours, versions.Contains) {
			border = append(border, v)
		}
	}
	return border
}

func (j *judge) reach(works matrix.Set) reach {
	key := works.String()
	if r, known := j.reaches[key]; known {
		return r
	}
	fails := func(v matrix.Version) bool { return !works.Contains(j.client.JudgedAs(v)) }
	broken := works.Complement()
	r := reach{
		affects:           broken.Finals().String(),
		breaksPromised:    slices.ContainsFunc(j.promise.versions, fails),
		setsBound:         slices.ContainsFunc(j.border, fails),
		breaksCompatible:  !j.needed.Intersect(broken).Finals().IsEmpty(),
		breaksSomeTarget:  !j.target.Intersect(broken).Finals().IsEmpty(),
		breaksWholeTarget: j.target.Intersect(works).Finals().IsEmpty(),
	}
	// A pre-release that was asked for may lie outside the range of final releases.
	for _, v := range j.promise.versions {
		if v.IsPrerelease() && fails(v) && !broken.Finals().Contains(v) {
			r.affects = broken.String()
		}
	}
	j.reaches[key] = r
	return r
}

// judge returns false for a need that is not worth reporting.
func (j *judge) judge(f finding) (result.Finding, bool) {
	r := j.reach(f.Need.Works)
	judged := judgeDefect(f)
	judged.Client, judged.Affects = j.client.Name(), r.affects
	judged.Severity = situation{
		reach: r, possible: f.Possible, aboutTheStep: f.rule.Compares, warnIfUnrequested: f.Need.WarnIfUnrequested,
		server: j.client.IsServer(), hasPromise: len(j.promise.versions) > 0, firmPromise: j.promise.isFirm(),
		nothingLeft: j.needed.IsEmpty(), soleCulprit: j.soleCulprit,
	}.severity()
	subject := j.client.Name()
	if r.affects != matrix.All().String() {
		subject += " " + r.affects
	}
	judged.Message = subject + " " + f.Message
	if r.breaksPromised && (!j.promise.soft || !f.rule.Compares) {
		judged.Reason = j.promise.reason
		if j.promise.soft && !f.Possible {
			judged.Reason += " Say in the notes that this release drops some."
		}
		if j.promise.remedy != "" && !f.Possible && !r.breaksWholeTarget {
			judged.Fix += ", or " + j.promise.remedy
		}
	}
	j.raiseForWindows(f, &judged)
	return judged, judged.Severity != hidden
}

func judgeDefect(f finding) result.Finding {
	judged := result.Finding{
		Rule: f.rule.ID, Severity: result.Error, File: f.At.Path, Certain: f.certain(),
		Message: f.Message, Detail: f.Detail, Fix: f.Fix,
	}
	if f.Possible {
		judged.Severity = result.Warning
	}
	if f.Advisory {
		judged.Severity = result.Note
	}
	return judged
}

// served is compatible, without the versions of a server to which no file is applied at all.
func (o *outcome) served(client *matrix.Client) matrix.Set {
	if !client.IsServer() {
		return o.compatible(client)
	}
	return o.compatible(client).Intersect(o.set.MeantFor()).Finals()
}

func (j *judge) summary(before *outcome) result.Client {
	compatible := j.outcome.served(j.client)
	summary := result.Client{Name: j.client.Name(), Compatible: compatible.String()}
	if minimum := j.client.Minimum(compatible); !minimum.IsZero() {
		summary.Minimum = minimum.String()
	}
	if j.promise.isFirm() {
		summary.Required, summary.RequiredBy = rangeText(j.promise.set), j.promise.source
	}
	if before != nil && before.set.Client(j.client.Name()) != nil {
		summary.Previous = before.served(j.client).String()
	}
	return summary
}
