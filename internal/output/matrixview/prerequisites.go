package matrixview

import (
	"slices"

	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
)

// upgradesTitle is the name of the table of the releases that each release can replace.
const upgradesTitle = "upgrades"

// withComponents returns a copy of the record in which each component is one more client, whose compatible versions
// are those that a release needs. So components are drawn, and asked about, as clients are.
func withComponents(r *record.Record) *record.Record {
	extended := &record.Record{Releases: slices.Clone(r.Releases)}
	for i, release := range extended.Releases {
		clients := slices.Clone(release.Clients)
		for _, component := range release.Components {
			clients = append(clients, record.Client{Name: component.Client, Compatible: component.Versions})
		}
		extended.Releases[i].Clients = clients
	}
	return extended
}

// versionsOf returns the client whose releases are those of a client or component, or nil.
func versionsOf(name string, known *matrix.Matrix) *matrix.Client {
	if name == capi.CoreLabel { // one tag releases both
		name = capi.Clusterctl
	}
	client, _ := known.Client(name)
	return client
}

// upgradesTable lists the installed releases that each release can replace. It is nil if no release limits them.
func upgradesTable(r *record.Record) *Table {
	limited := false
	asClients := &record.Record{}
	for _, release := range r.Releases {
		from := matrix.All()
		if !release.UpgradeFrom.IsZero() {
			from = matrix.AtLeast(release.UpgradeFrom)
			limited = true
		}
		release.Clients = []record.Client{{Name: upgradesTitle, Compatible: from}}
		asClients.Releases = append(asClients.Releases, release)
	}
	if !limited {
		return nil
	}
	return &Table{Client: upgradesTitle, Columns: []Column{}, Rows: mergeRows(asClients, upgradesTitle, false), Changes: []Change{}, ofUpgrades: true}
}

// all returns the tables in the order in which they are drawn.
func (o *Overview) all() []Table {
	tables := slices.Concat(o.Tables, o.Components)
	if o.Upgrades != nil {
		tables = append(tables, *o.Upgrades)
	}
	return tables
}
