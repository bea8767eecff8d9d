package artifact

import (
	"slices"
	"sort"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Place says what a spot in the source turns into. Path and Scalar may hold supplied values.
type Place struct {
	yamldoc.Place

	Document *Document
	Offset   int // in the document's text
}

// PlaceOf returns the place of a source offset.
func (f *File) PlaceOf(source int) Place {
	i := sort.Search(len(f.Documents), func(i int) bool { return f.Documents[i].SeparatorAt.Start > source })
	d := f.Documents[max(i-1, 0)]
	place := Place{Document: d, Offset: d.Mapped.Offset(source)}
	if d.Separator == yamldoc.CommentedSeparator && source < d.SeparatorAt.End {
		place.InComment = true
		return place
	}
	place.Place = d.Locate(place.Offset)
	return place
}

// Under reports whether the path ends in keys.
func (p Place) Under(keys ...string) bool {
	return len(p.Path) >= len(keys) && slices.Equal(p.Path[len(p.Path)-len(keys):], keys)
}

// InDescription reports whether the place is in the description of a field in a schema.
func (p Place) InDescription() bool {
	return p.Scalar != nil && !p.InKey && p.Under("description") &&
		(slices.Contains(p.Path, "openAPIV3Schema") || len(p.Document.Objects) == 1 && p.Document.Objects[0].Kind == "CustomResourceDefinition")
}

// IsInert reports whether the text here has no effect: it is a YAML comment, a schema's description,
// or a comment line of a script.
func (p Place) IsInert() bool {
	if p.InComment || p.InDescription() {
		return true
	}
	if p.Scalar == nil || p.Scalar.Style != yamldoc.Block {
		return false
	}
	start, _ := srcmap.LineAround(p.Document.Text, p.Offset, 512)
	line := strings.TrimLeft(p.Document.Text[start:p.Offset], " \t")
	return strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "#!") && !strings.HasPrefix(line, "#include")
}

// InArgument reports whether the place is a container's argument or command.
func (p Place) InArgument() bool {
	return (p.Under("args", yamldoc.ItemStep) || p.Under("command", yamldoc.ItemStep)) &&
		(slices.Contains(p.Path, "containers") || slices.Contains(p.Path, "initContainers"))
}

// InScript reports whether the place is in text that another program, usually a shell, may expand later.
func (p Place) InScript() bool {
	if p.Scalar == nil || p.InKey {
		return false
	}
	if p.Scalar.Style == yamldoc.Block || strings.Contains(p.Scalar.Value[:min(len(p.Scalar.Value), 4096)], "\n") {
		return true
	}
	if p.InArgument() {
		return !strings.HasPrefix(p.Scalar.Value, "-")
	}
	return p.InCommands()
}

// InCommands reports whether the place is in a list of boot commands, such as preKubeadmCommands.
func (p Place) InCommands() bool { return slices.ContainsFunc(p.Path, isCommandsKey) }

func isCommandsKey(key string) bool {
	return strings.HasSuffix(key, "Commands") || strings.HasSuffix(key, "commands")
}
