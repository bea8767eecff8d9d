// Command gen updates the table of the control plane's flags and feature gates.
//
//	gen FILE             adds a column for each minor version that is newer than the table, from its source
//	gen FILE FOLDER...   starts anew: each folder holds the programs of one release, which are asked themselves
package main

import (
	"cmp"
	"context"
	"errors"
	"log"
	"os"
	"slices"

	"github.com/compatctl/compatctl/internal/atomicfile"
	"github.com/compatctl/compatctl/internal/kube/components"
	"github.com/compatctl/compatctl/internal/upstream"
	"github.com/compatctl/compatctl/matrix"
)

var programs = []string{components.APIServer, components.ControllerManager, components.Scheduler, components.Kubelet}

// column holds, by program and name, what one release has.
type column map[string]map[string]components.State

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New("usage: gen FILE [FOLDER...]")
	}
	text, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	table, err := components.Parse(string(text))
	if err != nil {
		return err
	}
	sources := sources{upstream.GoCommand{}}
	if len(args) > 1 {
		if table, err = fromPrograms(ctx, sources, args[1:]); err != nil {
			return err
		}
	}
	if err := sources.extend(ctx, table); err != nil {
		return err
	}
	return atomicfile.Write(args[0], []byte(table.Text()), 0o644)
}

func addColumn(table *components.Table, release matrix.Version, c column) {
	for program, states := range c {
		if table.Rows[program] == nil {
			table.Rows[program] = map[string][]components.State{}
		}
		rows := table.Rows[program]
		for name := range states {
			if rows[name] == nil {
				rows[name] = slices.Repeat([]components.State{components.Absent}, len(table.Releases))
			}
		}
		for name := range rows {
			rows[name] = append(rows[name], cmp.Or(states[name], components.Absent))
		}
	}
	table.Releases = append(table.Releases, release)
}

func lastColumn(table *components.Table) column {
	c := column{}
	for program, rows := range table.Rows {
		c[program] = map[string]components.State{}
		for name, row := range rows {
			if state := row[len(row)-1]; state != components.Absent {
				c[program][name] = state
			}
		}
	}
	return c
}
