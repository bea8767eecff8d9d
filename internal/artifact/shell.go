package artifact

import (
	"slices"
	"strconv"

	"github.com/compatctl/compatctl/internal/syntax/shellvars"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// ShellOwns reports whether a variable here is meant for a shell: it stands in a script,
// and is a positional parameter or is assigned there.
func (p Place) ShellOwns(name string) bool {
	return name != "" && p.InScript() && ('0' <= name[0] && name[0] <= '9' || p.ShellAssigns(name))
}

// ShellAssigns reports whether the script around the place gives a variable a value of its own.
// The boot commands of a document make one script, and a container's command also has its env.
func (p Place) ShellAssigns(name string) bool {
	d := p.Document
	if p.InCommands() {
		return d.assigns("commands", name, d.assignedByCommands)
	}
	return p.InArgument() && d.assigns("env", name, d.assignedByEnv) ||
		d.assigns(strconv.Itoa(p.Scalar.Offset), name, func() []string { return shellvars.Assigned(d.sourceOf(p.Scalar)) })
}

// assigns reports whether name is among those that find returns. It calls find once for each script.
func (d *Document) assigns(script, name string, find func() []string) bool {
	if d.assigned == nil {
		d.assigned = map[string]bool{}
	}
	if !d.assigned[script] {
		d.assigned[script] = true
		for _, assigned := range find() {
			d.assigned[script+" "+assigned] = true
		}
	}
	return d.assigned[script+" "+name]
}

// sourceOf returns a scalar as the author wrote it, before expansion.
func (d *Document) sourceOf(n *yamldoc.Node) string {
	at := d.At(n)
	return d.File.Source[at.Start:at.End]
}

func (d *Document) assignedByCommands() []string {
	var names []string
	for _, command := range listedUnder(d.Root, isCommandsKey) {
		names = append(names, shellvars.Assigned(d.sourceOf(command))...)
	}
	return names
}

func (d *Document) assignedByEnv() []string {
	var names []string
	for _, variable := range listedUnder(d.Root, func(key string) bool { return key == "env" }) {
		// A value that a placeholder had a part in may hand the template's variable on.
		if value := variable.Get("value"); value == nil || d.Origins(value) == srcmap.Literal {
			names = append(names, variable.Text("name"))
		}
	}
	return names
}

// listedUnder returns the items of every list whose key matches, once each however many aliases they have.
func listedUnder(root *yamldoc.Node, matches func(key string) bool) []*yamldoc.Node {
	var items []*yamldoc.Node
	listed := map[*yamldoc.Node]bool{}
	for queue := []*yamldoc.Node{root}; len(queue) > 0; queue = slices.AppendSeq(queue[1:], queue[0].Children()) {
		for key, value := range queue[0].Entries() {
			for _, item := range value.Items() {
				if matches(key.Value) && !listed[item] {
					items, listed[item] = append(items, item), true
				}
			}
		}
	}
	return items
}
