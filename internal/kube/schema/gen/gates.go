package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// gate is an entry of upstream's list of feature gates. Each spec holds from its version on.
type gate struct {
	Name  string
	Specs []struct {
		Default bool
		Locked  bool   `yaml:"lockToDefault"`
		Stage   string `yaml:"preRelease"`
		Version string
		// MinCompatibility makes the spec hold only where the server need not roll back below that version.
		MinCompatibility string `yaml:"minCompatibilityVersion"`
	} `yaml:"versionedSpecs"`
}

// firstGateList is the first minor that has the list.
const firstGateList = 32

func (r *release) readGates(root string) error {
	if r.minor < firstGateList {
		return nil
	}
	lists, _ := filepath.Glob(filepath.Join(root, "test", "*", "*", "versioned_feature_list.yaml")) // the pattern is well formed
	if len(lists) != 1 {
		return fmt.Errorf("found %d lists of feature gates below %s", len(lists), root)
	}
	text, err := os.ReadFile(lists[0])
	if err != nil {
		return err
	}
	return yamldoc.DecodeTrusted(text, &r.gates)
}

// addGates records where each gate is on by default, and where a cluster can change that.
// A gate that upstream has removed keeps its last default for good.
func (h *history) addGates(r *release) {
	for _, record := range h.gates {
		record.SetVersions("settable", record.Versions("settable")&^table.Since(r.minor))
	}
	for _, g := range r.gates {
		var on, settable table.Versions
		for _, spec := range g.Specs {
			minor, _ := minorOf(spec.Version)
			// By default a server stays compatible with the minor before its own.
			if compatible, limited := minorOf(spec.MinCompatibility); limited {
				minor = max(minor, compatible+1)
			}
			on &^= table.Since(minor)
			settable &^= table.Since(minor)
			if spec.Default {
				on |= table.Since(minor)
			}
			if !spec.Locked {
				settable |= table.Since(minor)
			}
		}
		record := &table.Record{Line: table.Line{Name: g.Name}}
		record.SetVersions("on", on)
		record.SetVersions("settable", settable)
		h.gates[g.Name] = record
	}
}
