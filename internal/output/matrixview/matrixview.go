// Package matrixview draws a record: releases against client versions, with equal neighbours merged.
package matrixview

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
)

// schema is the version of the JSON forms. Keys may be added without raising it.
const schema = 1

// Overview has a table for each client, since each client's versions and releases merge in their own way.
type Overview struct {
	Schema int     `json:"schema"`
	Tables []Table `json:"clients"`
	// Components has a table for each other provider or chart that a release needs.
	Components []Table `json:"components,omitempty"`
	// Upgrades has, as Compatible, the installed releases that each release can replace.
	Upgrades *Table `json:"upgrades,omitempty"`
}

// Table is the releases against the versions of one client. Without columns it is a list of ranges.
type Table struct {
	Client  string   `json:"name"`
	Columns []Column `json:"columns"`
	Rows    []Row    `json:"rows"` // newest first
	Changes []Change `json:"changes"`

	ofUpgrades bool
}

// Row is a run of neighbouring releases with the same verdicts.
type Row struct {
	Releases   []string   `json:"releases"` // oldest first
	Contract   string     `json:"contract,omitempty"`
	Withdrawn  string     `json:"withdrawn,omitempty"`
	Compatible matrix.Set `json:"compatible"`
	Promised   matrix.Set `json:"promised,omitzero"`
	Cells      []Cell     `json:"cells"` // one for each column; none for a withdrawn release

	bounds []record.Bound // of the oldest release
}

// Change says why a release differs from the one before it.
type Change struct {
	Release string `json:"release"`
	Text    string `json:"text"`
	Cause   string `json:"cause,omitempty"` // the finding, with its place and rule
}

const (
	// pageColumns is what fits a screen. A wider grid is drawn in several parts, one below the other.
	pageColumns = 9
	// maxColumns is far above what a real record needs. A client with more gets a list.
	maxColumns = 30 * pageColumns
)

// New draws the named clients, or all. A server, whose range shifts with every API that a release uses,
// gets a list of ranges and no changes unless it is named or promised.
func New(r *record.Record, known *matrix.Matrix, named []string) (*Overview, error) {
	o := &Overview{Schema: schema, Tables: []Table{}}
	var servers []Table
	clients := clientsOf(r)
	r = withComponents(r)
	recorded := clientsOf(r)
	for _, name := range named {
		if !slices.Contains(recorded, name) {
			return nil, notRecorded(name, recorded)
		}
	}
	for _, name := range recorded {
		if len(named) > 0 && !slices.Contains(named, name) {
			continue
		}
		client := versionsOf(name, known) // nil for another project's own tool, which gets a list
		isServer := client != nil && client.IsServer()
		t := Table{Client: name, Columns: []Column{}, Rows: mergeRows(r, name, !isServer), Changes: []Change{}}
		if isServer && len(named) == 0 && !t.hasPromise() {
			servers = append(servers, t)
			continue
		}
		t.Changes = changes(name, t.Rows)
		if client != nil {
			t.fill(client)
		}
		switch {
		case !slices.Contains(clients, name):
			o.Components = append(o.Components, t)
		case isServer:
			servers = append(servers, t)
		default:
			o.Tables = append(o.Tables, t)
		}
	}
	if len(named) == 0 {
		o.Upgrades = upgradesTable(r)
	}
	o.Tables = append(o.Tables, servers...)
	if len(o.all()) == 0 {
		return nil, errors.New("no release is recorded yet")
	}
	return o, nil
}

func (t Table) hasPromise() bool {
	return slices.ContainsFunc(t.Rows, func(r Row) bool { return !r.Promised.IsEmpty() })
}

func clientsOf(r *record.Record) []string {
	var names []string
	for _, release := range r.Releases {
		for _, c := range release.Clients {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func notRecorded(name string, recorded []string) error {
	return fmt.Errorf("no release is recorded for the client %q (recorded: %s)", name, strings.Join(recorded, ", "))
}

func mergeRows(r *record.Record, client string, byContract bool) []Row {
	var rows []Row
	continuesRun := false
	for _, release := range r.Releases {
		row := Row{Withdrawn: release.Withdrawn, Cells: []Cell{}}
		switch c := release.Client(client); {
		case release.Withdrawn != "":
		case c == nil:
			continuesRun = false
			continue
		default:
			row.Compatible, row.Promised, row.bounds = c.Compatible, c.Promised, c.Bounds
		}
		if byContract {
			row.Contract = release.Contract
		}
		if !continuesRun || !rows[len(rows)-1].sameVerdicts(row) {
			rows = append(rows, row)
		}
		last := &rows[len(rows)-1]
		last.Releases = append(last.Releases, release.Version.Text())
		continuesRun = true
	}
	slices.Reverse(rows)
	return rows
}

func (r Row) sameVerdicts(other Row) bool {
	return r.Contract == other.Contract && r.Withdrawn == other.Withdrawn && r.Compatible.Equal(other.Compatible) && r.Promised.Equal(other.Promised)
}

func (r Row) label() string { return span(r.Releases[0], r.Releases[len(r.Releases)-1], " – ") }

func span(first, last, dash string) string {
	if first == last {
		return first
	}
	return first + dash + last
}

// changes compares each row with the last one before it that some version could take.
func changes(client string, rows []Row) []Change {
	found := []Change{}
	var before *Row
	for i, row := range slices.Backward(rows) {
		if row.Withdrawn != "" {
			found = append(found, Change{Release: row.label(), Text: "is withdrawn", Cause: row.Withdrawn})
			continue
		}
		if change := row.changeFrom(before, client); change.Text != "" {
			found = append(found, change)
		}
		if !row.Compatible.IsEmpty() {
			before = &rows[i]
		}
	}
	slices.Reverse(found)
	return found
}

func (r Row) changeFrom(before *Row, client string) Change {
	change := Change{Release: r.Releases[0]}
	if r.Compatible.IsEmpty() {
		change.Text, change.Cause = "works with no version of "+client, r.causeOf(matrix.All())
		return change
	}
	if before == nil {
		return change
	}
	dropped, gained := before.Compatible.Minus(r.Compatible).Finals(), r.Compatible.Minus(before.Compatible).Finals()
	switch {
	case r.Contract != before.Contract && r.Contract != "" && before.Contract != "":
		change.Text = fmt.Sprintf("changes the contract from %s to %s", before.Contract, r.Contract)
	case !dropped.IsEmpty():
		change.Text, change.Cause = fmt.Sprintf("drops %s %s", client, dropped), r.causeOf(dropped)
	case !gained.IsEmpty():
		change.Text = fmt.Sprintf("adds %s %s", client, gained)
	}
	return change
}

func (r Row) causeOf(lost matrix.Set) string {
	for _, b := range r.bounds {
		if b.Excludes.Intersect(lost).IsEmpty() {
			continue
		}
		place := b.File
		if b.Line > 0 {
			place += fmt.Sprintf(":%d", b.Line)
		}
		return fmt.Sprintf("%s (%s)", b.Message, strings.TrimPrefix(place+", "+b.Rule, ", "))
	}
	return ""
}
