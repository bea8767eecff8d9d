package helm

import (
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// shape is what Helm can decode at a place in Chart.yaml. Null fits everywhere, and any scalar fits a string.
type shape struct {
	want   yamldoc.Type
	fields map[string]*shape // by their names in lower case; Helm ignores other keys
	each   *shape            // of the items of a list, or of all values of a mapping
}

func listOf(item *shape) *shape { return &shape{want: yamldoc.Array, each: item} }

// record returns a mapping with some fields, and with more that are strings.
func record(fields map[string]*shape, texts string) *shape {
	for name := range strings.FieldsSeq(texts) {
		fields[name] = &shape{want: yamldoc.String}
	}
	return &shape{want: yamldoc.Object, fields: fields}
}

func requirementsShape() *shape {
	dependency := map[string]*shape{
		"tags": listOf(&shape{want: yamldoc.String}), "import-values": listOf(nil), "enabled": {want: yamldoc.Boolean},
	}
	return record(map[string]*shape{"dependencies": listOf(record(dependency, "name version repository condition alias"))}, "")
}

func chartShape() *shape {
	text := &shape{want: yamldoc.String}
	return record(map[string]*shape{
		"keywords": listOf(text), "sources": listOf(text), "maintainers": listOf(record(map[string]*shape{}, "name email url")),
		"annotations": {want: yamldoc.Object, each: text}, "deprecated": {want: yamldoc.Boolean},
		"dependencies": requirementsShape().fields["dependencies"],
	}, "name version apiversion appversion kubeversion description type home icon condition tags")
}

func (p *pass) checkShape(d *artifact.Document, name string, n *yamldoc.Node, s *shape) {
	switch {
	case s == nil || n.Type() == yamldoc.Null || s.want == yamldoc.String && n.Kind == yamldoc.Scalar:
	case n.Type() == s.want:
		for _, item := range n.Items() {
			p.checkShape(d, "an entry of "+name, item, s.each)
		}
		for key, value := range n.Entries() {
			if s.each != nil {
				p.checkShape(d, d.Show(key), value, s.each)
			} else {
				p.checkShape(d, d.Show(key), value, s.fields[strings.ToLower(key.Value)])
			}
		}
	case s.want == yamldoc.String:
		p.refuse(d.At(n), name+" is not a string", "put the value in quotes, or start it with |")
	case s.want == yamldoc.Array:
		p.refuse(d.At(n), name+" is not a list", "write it as a list")
	case s.want == yamldoc.Object:
		p.refuse(d.At(n), name+" is not a mapping", "write it as keys and values")
	default:
		p.refuse(d.At(n), name+" is not a boolean", "write true or false, without quotes")
	}
}
