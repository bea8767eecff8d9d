package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/matrix"
)

// promise is the versions of one client that must work, and why.
type promise struct {
	set      matrix.Set
	versions []matrix.Version // those that are tried
	source   string           // for the report's summary
	reason   string           // for each finding that breaks the promise
	remedy   string           // the other way out, beside changing the file
	soft     bool             // breaking it is allowed, and is worth a warning
}

// isFirm reports whether there are versions that must work.
func (p promise) isFirm() bool { return len(p.versions) > 0 && !p.soft }

const (
	askedByFlag  = "--client"
	raisePromise = "raise `supports` in compatctl.yaml and say so in the notes"
)

// rangeText returns a range for people: without the -0 that lets the pre-releases of a bound in.
func rangeText(versions matrix.Set) string {
	return strings.TrimSuffix(strings.ReplaceAll(versions.String(), "-0 ", " "), "-0")
}

// ask turns requirements into promises.
// A client that already has a promise from another source keeps it.
func (r *Run) ask(requirements []matrix.Requirement, source string) error {
	for _, requirement := range requirements {
		client, err := r.request.Policy.Matrix().Client(requirement.Client)
		if err != nil {
			return err
		}
		p, promised := r.promises[client.Name()]
		if promised && p.source != source {
			continue
		}
		versions := client.Select(requirement.Versions)
		if len(versions) == 0 {
			return fmt.Errorf("no known version of %s satisfies %q: the data covers %s to %s",
				client.Name(), rangeText(requirement.Versions), client.Releases()[0], client.Newest())
		}
		if !requirement.Exact.IsZero() {
			versions = []matrix.Version{requirement.Exact}
		}
		if last := versions[len(versions)-1]; last.Compare(client.Newest()) > 0 && (!client.IsServer() || !last.SameSeries(client.Newest())) {
			r.notices = append(r.notices, fmt.Sprintf("%s %s is newer than the data and was judged as %s", client.Name(), last, client.Newest()))
		}
		// A range without a lower bound asks for no older version in particular.
		if older := requirement.Versions.Minus(client.Known()).Finals(); !older.IsEmpty() && !older.Contains(matrix.Version{}) {
			r.notices = append(r.notices, fmt.Sprintf("%s %s is older than the data and was not judged", client.Name(), older))
		}
		if !promised {
			r.named = append(r.named, client)
		}
		p.set = p.set.Union(requirement.Versions)
		p.versions = append(p.versions, versions...)
		p.source = source
		p.reason = fmt.Sprintf("%s asks for %s %s.", source, client.Name(), rangeText(p.set))
		r.promises[client.Name()] = p
	}
	return nil
}

func (r *Run) asked() artifact.Asked {
	asked := artifact.Asked{}
	for name, p := range r.promises {
		asked[name] = p.versions
	}
	return asked.WithEmbedded(r.named)
}

// promiseFor takes the first of: what was asked for, what could take the previous release, and what
// a unit says it is made for. before is nil without a previous release.
func (r *Run) promiseFor(client *matrix.Client, before, current *outcome) promise {
	if p, asked := r.promises[client.Name()]; asked || !r.request.Gate {
		return p
	}
	if installed := r.audiencePromise(client); client.IsServer() && installed.isFirm() {
		return installed // the files say which version runs, and no other matters
	}
	if before != nil && before.set.Client(client.Name()) != nil {
		if worked := before.compatible(client); !worked.IsEmpty() {
			p := r.previousPromise(client, worked)
			if floor := current.floorOf(client); !floor.IsZero() {
				p.versions = slices.DeleteFunc(p.versions, func(v matrix.Version) bool { return v.Compare(floor) < 0 })
			}
			return p
		}
	}
	return r.audiencePromise(client)
}

func (r *Run) previousPromise(client *matrix.Client, worked matrix.Set) promise {
	p := promise{set: worked, versions: client.Select(worked), source: "the previous release", soft: !r.isPatch() || client.IsServer()}
	// What was not read of the previous release may have needed as much as this one does.
	isIncomplete := (*artifact.Unit).IsIncomplete
	p.soft = p.soft || slices.ContainsFunc(r.Previous.Units, isIncomplete) && !slices.ContainsFunc(r.Set.Units, isIncomplete)
	name := p.source
	if !r.Previous.Version.IsZero() {
		name = r.Previous.Version.Text()
	}
	p.reason = fmt.Sprintf("%s worked with %s %s", phrase.Opening(name), client.Name(), worked)
	if p.soft {
		p.reason += "."
	} else {
		p.reason, p.remedy = p.reason+", and a patch release must keep that.", raisePromise
	}
	return p
}

// floorOf returns the version of a server below which no compatible version of some other client will run,
// by that client's fact SERVER.minimum. It is zero if there is none.
func (o *outcome) floorOf(server *matrix.Client) matrix.Version {
	var floor matrix.Version
	for _, client := range o.set.Clients {
		if !server.IsServer() || len(client.Facts(server.Name()+".minimum")) == 0 {
			continue
		}
		oldest := client.Minimum(o.needed(client).Finals())
		fact, _ := client.Fact(oldest, server.Name()+".minimum")
		if v, err := matrix.ParseVersion(fact); err == nil && !oldest.IsZero() && v.Compare(floor) > 0 {
			floor = v
		}
	}
	return floor
}

// audiencePromise is that of the first unit which says what versions of the client it is made for.
func (r *Run) audiencePromise(client *matrix.Client) promise {
	for _, u := range r.Set.Units {
		if a := u.Audience; a != nil && a.Client == client.Name() {
			return promise{set: a.Versions, versions: client.Select(a.Versions), source: a.Source, reason: a.Reason, remedy: raisePromise}
		}
	}
	return promise{}
}
