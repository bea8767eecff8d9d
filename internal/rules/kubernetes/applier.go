package kubernetes

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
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
	return appliers{p, server, map[*artifact.Unit]applier{}}
}

func (a appliers) of(o *artifact.Object) applier {
	unit := o.Document.File.Unit
	if len(o.Document.Variants) > 0 {
		unit = o.Document.Variants[0].Unit
	}
	found, known := a.byUnit[unit]
	if !known {
		found = a.find(unit)
		a.byUnit[unit] = found
	}
	if variants := o.Document.Variants; len(variants) > 0 && variants[0].Sending != nil {
		sending := variants[0].Sending(o)
		found.clientSide = found.clientSide && sending == artifact.AsUsual
		if sending == artifact.ServerSideApply {
			found.serverSide = true
			found.refuses = table.All
		}
	}
	return found
}

func (a appliers) find(unit *artifact.Unit) applier {
	var names []string
	if unit != nil {
		names = slices.DeleteFunc(slices.Clone(unit.Clients), func(name string) bool { return name == kube.Client })
	}
	for _, name := range append(names, manifest.Kubectl) {
		if client := a.p.Set.Client(name); client != nil && len(client.Capabilities("apply.")) > 0 {
			return a.describe(client)
		}
	}
	return applier{loose: len(names) == 0}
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
