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
	frame   matrix.Set       // the final releases that the files are meant for
	// soleCulprit is set if one need alone leaves nothing of the frame.
	soleCulprit bool
	reaches     map[string]reach // by the text of a need's set
}

// reach is how far one set of broken versions extends.
type reach struct {
	affects     string
	promised    bool // to a version that must work
	setsBound   bool // to the border, so that the need explains a bound
	compatible  bool // into what works otherwise
	partOfFrame bool
	wholeFrame  bool
}

func newJudge(client *matrix.Client, o *outcome, p promise) *judge {
	j := &judge{client: client, outcome: o, promise: p, needed: o.needed(client).Finals(), frame: client.Known(), reaches: map[string]reach{}}
	known := client.Releases()
	for i, v := range known {
		if !j.needed.Contains(v) && slices.ContainsFunc(known[max(0, i-1):min(len(known), i+2)], j.needed.Contains) {
			j.border = append(j.border, v)
		}
	}
	var others []finding
	for _, f := range o.findings {
		switch {
		case !f.certain() || f.Need == nil || f.Need.Client != client:
		case f.Need.DeclaresTarget && !j.frame.Intersect(f.Need.Works).Finals().IsEmpty():
			j.frame = j.frame.Intersect(f.Need.Works)
		default:
			others = append(others, f)
		}
	}
	j.frame = j.frame.Finals()
	j.soleCulprit = slices.ContainsFunc(others, func(f finding) bool { return j.reach(f.Need.Works).wholeFrame })
	return j
}

func (j *judge) reach(works matrix.Set) reach {
	key := works.String()
	r, known := j.reaches[key]
	if known {
		return r
	}
	fails := func(v matrix.Version) bool { return !works.Contains(j.client.JudgedAs(v)) }
	broken := works.Complement()
	r = reach{
		affects:     broken.Finals().String(),
		promised:    slices.ContainsFunc(j.promise.versions, fails),
		setsBound:   slices.ContainsFunc(j.border, fails),
		compatible:  !j.needed.Intersect(broken).Finals().IsEmpty(),
		partOfFrame: !j.frame.Intersect(broken).Finals().IsEmpty(),
		wholeFrame:  j.frame.Intersect(works).Finals().IsEmpty(),
	}
	// A pre-release that was asked for may lie outside the rounded range.
	if slices.ContainsFunc(j.promise.versions, func(v matrix.Version) bool { return v.IsPrerelease() && fails(v) && !broken.Finals().Contains(v) }) {
		r.affects = broken.String()
	}
	j.reaches[key] = r
	return r
}

// severity returns false for a need that is not worth reporting: it breaks only versions
// that nobody asked for and that something else rules out already.
func (j *judge) severity(f finding, r reach) (result.Severity, bool) {
	firm := len(j.promise.versions) > 0 && !j.promise.soft
	blamed := j.needed.IsEmpty() && !firm && !j.client.IsServer() && (r.wholeFrame || r.partOfFrame && !j.soleCulprit)
	// What is wrong with the step from the previous release is no way to drop a version.
	stepFails := f.rule.Compares && (r.promised || len(j.promise.versions) == 0)
	switch {
	case !f.Possible && (r.promised && firm || blamed || stepFails):
		return result.Error, true
	case r.promised:
		return result.Warning, true
	case f.Possible && (firm || j.client.IsServer()):
		return result.Note, r.compatible && !j.client.IsServer()
	case f.Possible:
		return result.Warning, r.compatible
	case f.Need.WarnIfUnrequested && !firm && r.partOfFrame:
		return result.Warning, true
	}
	return result.Note, r.setsBound || j.needed.IsEmpty() && j.client.IsServer()
}

func (j *judge) judge(f finding) (result.Finding, bool) {
	r := j.reach(f.Need.Works)
	judged := judgeDefect(f)
	var relevant bool
	judged.Severity, relevant = j.severity(f, r)
	judged.Client, judged.Affects = j.client.Name(), r.affects
	if r.affects == matrix.All().String() {
		judged.Message = j.client.Name() + " " + f.Message
	} else {
		judged.Message = j.client.Name() + " " + r.affects + " " + f.Message
	}
	if r.promised && (!j.promise.soft || !f.rule.Compares) {
		judged.Reason = j.promise.reason
		if j.promise.remedy != "" && !f.Possible && !r.wholeFrame {
			judged.Fix += ", or " + j.promise.remedy
		}
	}
	return judged, relevant
}

func judgeDefect(f finding) result.Finding {
	judged := result.Finding{
		Rule: f.rule.ID, Severity: result.Error, File: f.At.Path, Certain: f.certain(),
		Message: f.Message, Detail: f.Detail, Fix: f.Fix,
	}
	if f.Possible {
		judged.Severity = result.Warning
	}
	return judged
}

// served is compatible, without the versions of a server to which no file is applied at all.
func (o *outcome) served(client *matrix.Client) matrix.Set {
	if !client.IsServer() {
		return o.compatible(client)
	}
	return o.compatible(client).Intersect(o.set.Covered()).Finals()
}

func (j *judge) summary(before *outcome) result.Client {
	compatible := j.outcome.served(j.client)
	summary := result.Client{Name: j.client.Name(), Compatible: compatible.String()}
	if minimum := j.client.Minimum(compatible); !minimum.IsZero() {
		summary.Minimum = minimum.String()
	}
	if len(j.promise.versions) > 0 && !j.promise.soft {
		summary.Required, summary.RequiredBy = j.promise.set.String(), j.promise.source
	}
	if before != nil && before.set.Client(j.client.Name()) != nil {
		summary.Previous = before.served(j.client).String()
	}
	return summary
}
