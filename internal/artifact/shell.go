package artifact

import (
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/shellvars"
	"github.com/compatctl/compatctl/internal/yamldoc"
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
		return d.assigns("commands", name, func() []string { return d.assignedByCommands(d.Root, false) })
	}
	return p.InArgument() && d.assigns("env", name, func() []string { return d.assignedByEnv(d.Root) }) ||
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

func (d *Document) assignedByCommands(n *yamldoc.Node, inCommands bool) []string {
	if n.Kind == yamldoc.Scalar && inCommands {
		return shellvars.Assigned(d.sourceOf(n))
	}
	var names []string
	for _, item := range n.Items() {
		names = append(names, d.assignedByCommands(item, inCommands)...)
	}
	for key, value := range n.Entries() {
		names = append(names, d.assignedByCommands(value, inCommands || isCommandsKey(key.Value))...)
	}
	return names
}

func (d *Document) assignedByEnv(n *yamldoc.Node) []string {
	var names []string
	for _, variable := range n.Get("env").Items() {
		name, value := variable.Text("name"), variable.Get("value")
		if value == nil || !strings.Contains(d.sourceOf(value), "${"+name) && (value.Value != "" || value.Style != yamldoc.Plain) {
			names = append(names, name)
		}
	}
	for _, child := range n.Children {
		names = append(names, d.assignedByEnv(child)...)
	}
	return names
}
