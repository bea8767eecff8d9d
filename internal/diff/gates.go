package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

const gatesFlag = "--feature-gates"

// compareGates reports the feature gates that a plain install of both releases sets, and sets differently.
func (c *comparison) compareGates(pairs []*pair) {
	for _, p := range pairs {
		isPlain := slices.ContainsFunc(p.scope.Variants, func(v *artifact.Variant) bool { return v.Use == artifact.Required })
		if p.old.Node == p.object.Node || !isPlain || !strings.Contains(p.object.Document.Text, gatesFlag) {
			continue
		}
		before := gatesOf(p.old)
		for _, g := range gatesOf(p.object) {
			if i := slices.IndexFunc(before, func(old gate) bool { return old.container == g.container && old.name == g.name }); i >= 0 && before[i].on != g.on {
				c.add(Change{
					Kind: GateNewDefault, Subject: g.name, From: strconv.FormatBool(before[i].on), To: strconv.FormatBool(g.on),
					At: p.object.Document.At(g.argument),
				})
			}
		}
	}
}

// gate is one NAME=BOOL in a container's --feature-gates.
type gate struct {
	container, name string
	on              bool
	argument        *yamldoc.Node
}

// gatesOf leaves out an argument that holds a user's value, which is no default.
func gatesOf(workload *artifact.Object) []gate {
	var gates []gate
	for _, container := range workload.Node.Get("spec", "template", "spec", "containers").Items() {
		previous := ""
		for _, argument := range slices.Concat(container.Get("command").Items(), container.Get("args").Items()) {
			list, isList := strings.CutPrefix(argument.Value, gatesFlag+"=")
			isList = isList || previous == gatesFlag
			previous = argument.Value
			if !isList || workload.Document.Origins(argument)&srcmap.Supplied != 0 {
				continue
			}
			for setting := range strings.SplitSeq(list, ",") {
				name, value, _ := strings.Cut(setting, "=")
				if on, err := strconv.ParseBool(strings.TrimSpace(value)); err == nil {
					gates = append(gates, gate{container.Text("name"), strings.TrimSpace(name), on, argument})
				}
			}
		}
	}
	return gates
}
