package kubernetes

import (
	"cmp"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// applier is the client that sends an object to the server, with what it is certain to do.
type applier struct {
	name       string         // empty if it is not known, or just sends what it is given
	loose      bool           // nothing says how, or whether, the file is applied
	refuses    table.Versions // the servers for which it refuses a field that their schema lacks
	serverSide bool           // it uses server-side apply
	clientSide bool           // it keeps a copy of the object in an annotation, unless it is told otherwise
}

// appliers finds the applier of each unit.
type appliers struct {
	p      *rule.Pass
	server *matrix.Client
	byUnit map[*artifact.Unit]applier
}

func newAppliers(p *rule.Pass, server *matrix.Client) appliers {
	a := appliers{p, server, map[*artifact.Unit]applier{}}
	for _, unit := range p.Set.Units {
		a.add(unit, "")
	}
	return a
}

func (a appliers) add(unit *artifact.Unit, host string) {
	host = cmp.Or(unit.Host, host)
	names := []string{host}
	if host == "" {
		// kustomize only builds.
		names = slices.DeleteFunc(slices.Clone(unit.Clients), func(name string) bool { return name == kube.Client || name == kustomize.Client })
	}
	a.byUnit[unit] = applier{loose: len(names) == 0}
	for _, name := range append(names, manifest.Kubectl) {
		if client := a.p.Set.Client(name); client != nil && len(client.Capabilities("apply.")) > 0 {
			a.byUnit[unit] = a.describe(client)
			break
		}
	}
	for _, part := range unit.Parts {
		a.add(part, host)
	}
}

func (a appliers) of(o *artifact.Object) applier {
	if len(o.Document.Variants) == 0 {
		return a.byUnit[o.Document.File.Unit]
	}
	variant := o.Document.Variants[0]
	found := a.byUnit[variant.Unit]
	if variant.Sending != nil {
		sending := variant.Sending(o)
		found.clientSide = found.clientSide && sending == artifact.AsUsual
		if sending == artifact.ServerSideApply {
			found.serverSide = true
			found.refuses = table.All
		}
	}
	return found
}

func (a appliers) describe(client *matrix.Client) applier {
	var flags kube.ApplyFlags
	if given := artifact.Setting[*kube.ApplyFlags](a.p.Set); given != nil {
		flags = *given
	}
	found := applier{name: client.DisplayName()}
	found.serverSide = flags.ServerSide || !flags.ClientSide && allHave(a.p, client, client.With("apply.server-side"))
	found.clientSide = !found.serverSide && allHave(a.p, client, client.With("apply.client-side"))
	strict := client.With("apply.refuses-unknown-fields")
	switch {
	case found.serverSide:
		found.refuses = table.All
	case flags.NoValidation:
	case allHave(a.p, client, strict):
		found.refuses = table.All
	case allHave(a.p, client, strict.Union(client.With("apply.validates-for-old-servers"))):
		found.refuses = ^gateOn(a.server, "ServerSideFieldValidation")
	}
	return found
}
