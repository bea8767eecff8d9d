package artifact

import (
	"encoding/binary"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

const templateSuffix = ".template"

// GoTemplate is what is known of a file that kops expands.
type GoTemplate struct {
	*gotmpl.Template

	Toolbox    bool               // it is for "kops toolbox template", and not an addon
	Renderings *gotmpl.Renderings // nil if the template does not parse
	Kubernetes matrix.Set         // the versions for which the outer guard can hold
	// Unreadable are the documents that are YAML only with lines which an action prints.
	// They are not among the file's Documents.
	Unreadable []*Document

	streams [][]*Document
	hidden  []hiddenRange
	worlds  worlds
}

var kopsAPILine = regexp.MustCompile(`^apiVersion: *["']?kops(\.k8s\.io)?/`)

func (f *File) isGoTemplate() bool { return f.GoTemplate != nil }

func (f *File) hasTemplateSuffix() bool { return strings.EqualFold(path.Ext(f.Name), templateSuffix) }

// isManifestTemplate takes x.yaml.template and k8s-1.6.template, and not nginx.conf.template.
func isManifestTemplate(name string) bool {
	inner, found := strings.CutSuffix(strings.ToLower(name), templateSuffix)
	return found && (hasManifestExtension(inner) || !strings.ContainsFunc(path.Ext(inner), unicode.IsLetter))
}

// takesAsGoTemplate goes by the suffix, as kops does for addons. A toolbox template may have any name, and is
// known by a kops object in a file such as cluster.tmpl.yaml. The braces in Cluster API's files are cloud-init's.
func (l *Loader) takesAsGoTemplate(f *File) bool {
	named := slices.ContainsFunc(l.Named, func(c *matrix.Client) bool { return c.Name() == Kops })
	switch {
	case f.hasTemplateSuffix():
		return named || !f.IsClusterAPI() && !slices.ContainsFunc(l.Named, Expands)
	case f.Name == releases.StdinPath:
		return named && strings.Contains(f.Source, "{{")
	}
	name := strings.ToLower(path.Base(f.Name))
	return slices.ContainsFunc([]string{"template", "tmpl", "tpl"}, func(word string) bool { return strings.Contains(name, word) }) &&
		hasLine(f.Source, "kops", kopsAPILine) && strings.Contains(f.Source, "{{")
}

// render parses the template and gives the file the distinct documents of its renderings, not yet parsed.
func (f *File) render(kubernetes *matrix.Client) (err error) {
	t := f.GoTemplate
	if t.Template, err = gotmpl.Parse(f.Source); err != nil || t.Error != nil {
		return err
	}
	t.Toolbox, t.worlds = f.isForToolbox(), kubernetes.Releases()
	if t.Renderings, err = t.Render(gotmpl.Options{StandIn: subst.StandIn, Worlds: t.worlds.tester()}); err != nil {
		return err
	}
	t.Kubernetes = t.worlds.versions(t.Renderings.Worlds)
	distinct := map[[2]string]*Document{}
	for number, text := range t.Renderings.Texts {
		stream := f.split(text)
		for i, d := range stream {
			key := [2]string{d.Mapped.String, d.provenance()}
			if distinct[key] == nil {
				distinct[key], f.Documents = d, append(f.Documents, d)
			}
			stream[i] = distinct[key]
			stream[i].Renderings = stream[i].Renderings.With(number)
		}
		t.streams = append(t.streams, stream)
	}
	slices.SortStableFunc(f.Documents, func(a, b *Document) int { return a.SeparatorAt.Start - b.SeparatorAt.Start })
	return nil
}

// provenance tells apart documents that have the same text and come from different parts of the source.
func (d *Document) provenance() string {
	offsets := binary.AppendVarint(nil, int64(d.SeparatorAt.Start))
	for _, s := range d.Mapped.Spans {
		offsets = binary.AppendVarint(offsets, int64(s.SourceStart))
	}
	return string(offsets)
}

// isForToolbox looks for a kops object, or for fields that an addon's dot, which is a Go struct, cannot have.
func (f *File) isForToolbox() bool {
	var exported, unexported bool
	for _, field := range f.GoTemplate.Fields {
		if field.Variable == "" || field.Variable == "$" {
			upper := unicode.IsUpper(rune(field.Names[0][0]))
			exported, unexported = exported || upper, unexported || !upper && f.Source[field.Start-1] != ')'
		}
	}
	return len(f.Addons) == 0 && (hasLine(f.Source, "kops", kopsAPILine) || unexported && !exported)
}

// Streams returns the documents in the order in which a client meets them: once for each rendering.
func (f *File) Streams() [][]*Document {
	if f.isGoTemplate() {
		return f.GoTemplate.streams
	}
	return [][]*Document{f.Documents}
}

// Cause returns the condition that some renderings share, if one explains them, and the
// Kubernetes versions for which it can hold.
func (t *GoTemplate) Cause(renderings gotmpl.Subset, near int) (condition string, kubernetes matrix.Set) {
	cause := t.Renderings.Cause(renderings, near)
	return cause.Condition, t.worlds.versions(cause.Worlds)
}
