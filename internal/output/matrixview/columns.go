package matrixview

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

// Column is neighbouring versions of a client that every release treats alike.
type Column struct {
	Label string `json:"label"`
	From  string `json:"from"`
	To    string `json:"to,omitempty"` // empty for the last, which has no end
}

// Cell is what a row says of a column.
type Cell string

// The cells.
const (
	Yes      Cell = "yes"
	No       Cell = "no"
	Promised Cell = "promised" // and it works
	Broken   Cell = "broken"   // promised, and it does not work
)

func (r Row) cell(v matrix.Version) Cell {
	switch works, promised := r.Compatible.Contains(v), r.Promised.Contains(v); {
	case works && promised:
		return Promised
	case promised:
		return Broken
	case works:
		return Yes
	}
	return No
}

// fill gives the table its columns and cells, unless they would be too many.
func (t *Table) fill(client *matrix.Client) {
	versions := t.samples(client)
	var starts []int
	for i, v := range versions {
		if i == 0 || slices.ContainsFunc(t.Rows, func(r Row) bool { return r.cell(v) != r.cell(versions[i-1]) }) {
			starts = append(starts, i)
		}
		if len(starts) > maxColumns {
			return
		}
	}
	for n, start := range starts {
		end := append(starts, len(versions))[n+1]
		t.Columns = append(t.Columns, newColumn(versions[start:end], versions[end:]))
		for i, row := range t.Rows {
			if row.Withdrawn == "" {
				t.Rows[i].Cells = append(t.Rows[i].Cells, row.cell(versions[start]))
			}
		}
	}
}

// samples returns the known releases, and each version at which a recorded range starts or stops.
func (t *Table) samples(client *matrix.Client) []matrix.Version {
	versions := map[string]matrix.Version{}
	seen := map[string]bool{}
	for _, row := range t.Rows {
		for _, set := range []matrix.Set{row.Compatible, row.Promised} {
			if !seen[set.String()] {
				seen[set.String()] = true
				for _, v := range slices.Concat(client.Select(set.Finals()), client.Select(set.Complement().Finals())) {
					versions[v.String()] = v
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(versions), matrix.Version.Compare)
}

// newColumn labels whole series by two numbers, as in 1.0–1.10, and parts of one by three.
func newColumn(versions, later []matrix.Version) Column {
	first, last := versions[0], versions[len(versions)-1]
	series := func(v matrix.Version) string { return fmt.Sprintf("%d.%d", v.Major(), v.Minor()) }
	from, to := strings.TrimPrefix(first.String(), "v"), strings.TrimPrefix(last.String(), "v")
	if len(later) == 0 {
		if first.Patch() == 0 {
			from = series(first)
		}
		return Column{Label: from + "+", From: first.String()}
	}
	switch {
	case later[0].SameSeries(last), first.Patch() > 0 && first.SameSeries(last):
	case first.Patch() > 0:
		to = series(last) + ".x"
	case first.SameSeries(last):
		from, to = series(first)+".x", series(first)+".x"
	default:
		from, to = series(first), series(last)
	}
	return Column{span(from, to, "–"), first.String(), last.String()}
}

// pages cuts a wide grid into parts of about equal width. Each has all rows.
func (t Table) pages() []Table {
	count := (len(t.Columns) + pageColumns - 1) / pageColumns
	if count <= 1 {
		return []Table{t}
	}
	pages := make([]Table, count)
	for i := range pages {
		start, end := i*len(t.Columns)/count, (i+1)*len(t.Columns)/count
		pages[i] = Table{Client: t.Client, Columns: t.Columns[start:end], Rows: slices.Clone(t.Rows)}
		for n, row := range t.Rows {
			if row.Withdrawn == "" {
				pages[i].Rows[n].Cells = row.Cells[start:end]
			}
		}
	}
	return pages
}
