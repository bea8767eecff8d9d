package kops

import (
	"context"
	"encoding/binary"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Template is a file that kops expands as a Go template. It is the model of a unit whose variants are its renderings.
type Template struct {
	*gotmpl.Template

	File       *artifact.File
	Toolbox    bool               // it is for "kops toolbox template", and not an addon
	Renderings *gotmpl.Renderings // nil if the template does not parse
	// Unreadable are the documents that are valid YAML only once an action has printed its lines.
	// They are not among the file's Documents.
	Unreadable []*artifact.Document

	listed   bool // a channel lists it
	hidden   []hiddenRange
	releases versionMask
}

// Templates returns the templates of a set.
func Templates(set *artifact.Set) []*Template { return artifact.Models[*Template](set) }

// TemplateOf returns what is known of a file that kops expands, and nil for any other.
func TemplateOf(f *artifact.File) *Template {
	t, _ := f.Unit.Model.(*Template)
	return t
}

var kopsAPILine = regexp.MustCompile(`^apiVersion: *["']?kops(\.k8s\.io)?/`)

func hasTemplateSuffix(f *artifact.File) bool {
	return strings.EqualFold(path.Ext(f.Name), artifact.TemplateSuffix)
}

// isGoTemplate goes by the suffix, as kops does for addons. A toolbox template may have any name, and is
// known by a kops object in a file such as cluster.tmpl.yaml. The braces in Cluster API's files are cloud-init's.
func isGoTemplate(load *artifact.Load, f *artifact.File) bool {
	named := load.IsNamed(Client)
	switch {
	case hasTemplateSuffix(f):
		return named || !capi.Recognises(f) && !load.NamesExpander()
	case f.Name == releases.StdinPath:
		return named && strings.Contains(f.Source, "{{")
	}
	name := strings.ToLower(path.Base(f.Name))
	return slices.ContainsFunc([]string{"template", "tmpl", "tpl"}, func(word string) bool { return strings.Contains(name, word) }) &&
		f.HasLine("kops", kopsAPILine) && strings.Contains(f.Source, "{{")
}

// render parses the template, and gives the file the distinct documents of its renderings.
// Each rendering is a variant of the file's unit.
func (t *Template) render(ctx context.Context, load *artifact.Load) error {
	f := t.File
	parsed, err := gotmpl.Parse(f.Source)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	t.Template = parsed
	if t.Error != nil { // a rule reports it
		return nil
	}
	t.Toolbox = t.isForToolbox()
	t.releases = load.Set.Client(kube.Client).Releases()
	if t.Renderings, err = t.Render(gotmpl.Options{StandIn: subst.StandIn, VersionTest: t.releases.tester()}); err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	t.addVariants()
	if err := load.ParseDocuments(ctx, f.Documents, t.standInSearch()); err != nil {
		return err
	}
	t.dropUnreadable()
	return nil
}

func (t *Template) addVariants() {
	f := t.File
	guarded := t.releases.versions(t.Renderings.VersionMask)
	appliedTo := func(artifact.Asked) matrix.Set { return guarded }
	distinct := map[[2]string]*artifact.Document{}
	for _, text := range t.Renderings.Texts {
		stream := f.Split(text)
		for i, d := range stream {
			key := [2]string{d.Mapped.String, provenance(d)}
			if distinct[key] == nil {
				distinct[key] = d
				f.Documents = append(f.Documents, d)
			}
			stream[i] = distinct[key]
		}
		f.Unit.AddVariant(&artifact.Variant{Documents: stream, AppliedTo: appliedTo})
	}
	slices.SortStableFunc(f.Documents, func(a, b *artifact.Document) int { return a.SeparatorAt.Start - b.SeparatorAt.Start })
}

// provenance tells apart documents that have the same text and come from different parts of the source.
func provenance(d *artifact.Document) string {
	offsets := binary.AppendVarint(nil, int64(d.SeparatorAt.Start))
	for _, s := range d.Mapped.Spans {
		offsets = binary.AppendVarint(offsets, int64(s.SourceStart))
	}
	return string(offsets)
}

// isForToolbox reports whether the template is for kops toolbox template: it holds a kops object, or it reads only
// lower-case fields. An addon template is given a Go struct, whose fields begin with a capital.
func (t *Template) isForToolbox() bool {
	f := t.File
	var exported, unexported bool
	for _, field := range t.Fields {
		if field.Variable == "" || field.Variable == "$" {
			if unicode.IsUpper(rune(field.Names[0][0])) {
				exported = true
			} else if f.Source[field.Start-1] != ')' {
				unexported = true
			}
		}
	}
	return !t.listed && (f.HasLine("kops", kopsAPILine) || unexported && !exported)
}

// Condition implements artifact.Branches.
func (t *Template) Condition(variants []*artifact.Variant, near int) (string, matrix.Set) {
	cause := t.Renderings.Cause(t.renderingsOf(variants), near)
	return cause.Condition, t.releases.versions(cause.VersionMask)
}

// renderingsOf returns the renderings behind some variants. It ignores those of channels that list the template.
func (t *Template) renderingsOf(variants []*artifact.Variant) gotmpl.Subset {
	var renderings gotmpl.Subset
	for _, v := range variants {
		if v.Unit == t.File.Unit {
			renderings = renderings.With(v.Number)
		}
	}
	return renderings
}
