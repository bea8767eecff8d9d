package engine

import (
	"fmt"
	"slices"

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

const (
	askedByFlag  = "--client"
	raisePromise = "raise `supports` in compatctl.yaml and say so in the notes"
)

// ask turns requirements into promises, and names their clients to the loader.
// A client that already has a promise from another source keeps it.
func (r *Run) ask(loader *artifact.Loader, requirements []matrix.Requirement, source string) error {
	for _, requirement := range requirements {
		client, err := loader.Matrix.Client(requirement.Client)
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
				client.Name(), requirement.Versions, client.Releases()[0], client.Newest())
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
			loader.Named = append(loader.Named, client)
		}
		p.set, p.versions, p.source = p.set.Union(requirement.Versions), append(p.versions, versions...), source
		p.reason = fmt.Sprintf("%s asks for %s %s.", source, client.Name(), p.set)
		r.promises[client.Name()] = p
	}
	return nil
}

func (r *Run) asked() map[string][]matrix.Version {
	asked := map[string][]matrix.Version{}
	for name, p := range r.promises {
		asked[name] = p.versions
	}
	return asked
}

// promiseFor takes the first of: what was asked for, what could take the previous release, and what
// the provider's contract was made for. before is nil without a previous release.
func (r *Run) promiseFor(client *matrix.Client, before *outcome) promise {
	if p, asked := r.promises[client.Name()]; asked || !r.gate {
		return p
	}
	if before != nil && before.set.Client(client.Name()) != nil {
		if worked := before.compatible(client); !worked.IsEmpty() {
			return r.previousPromise(client, worked)
		}
	}
	return r.contractPromise(client)
}

func (r *Run) previousPromise(client *matrix.Client, worked matrix.Set) promise {
	p := promise{set: worked, versions: client.Select(worked), source: "the previous release", soft: !r.isPatch() || client.IsServer()}
	name := p.source
	if !r.Previous.Version.IsZero() {
		name = r.Previous.Version.Text()
	}
	p.reason = fmt.Sprintf("%s worked with %s %s", phrase.Opening(name), client.Name(), worked)
	if p.soft {
		p.reason += "; say in the notes that this release drops some."
	} else {
		p.reason, p.remedy = p.reason+", and a patch release must keep that.", raisePromise
	}
	return p
}

func (r *Run) contractPromise(client *matrix.Client) promise {
	i := slices.IndexFunc(r.Set.Providers, func(p *artifact.Provider) bool { return p.Contract.Name != "" })
	if i < 0 {
		return promise{}
	}
	contract := r.Set.Providers[i].Contract
	madeFor := client.With("native." + contract.Name).Intersect(client.Known())
	if !contract.BuiltIn.IsEmpty() {
		madeFor = madeFor.Intersect(contract.BuiltIn)
	}
	if madeFor = madeFor.Finals(); madeFor.IsEmpty() {
		return promise{}
	}
	return promise{
		set: madeFor, versions: client.Select(madeFor), source: "the contract " + contract.Name, remedy: raisePromise,
		reason: fmt.Sprintf("The release's contract is %s, so %s %s will install it.", contract.Name, client.Name(), madeFor),
	}
}
