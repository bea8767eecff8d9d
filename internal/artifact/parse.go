package artifact

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// parse expands each file, cuts it into documents and parses them.
func (l *Loader) parse(ctx context.Context, set *Set) error {
	var documents []*Document
	for _, f := range set.Files {
		if f.Role == Other {
			continue
		}
		if f.isGoTemplate() {
			if err := f.render(set.Client(Kubernetes)); err != nil {
				return fmt.Errorf("%s: %w", f.Path, err)
			}
			documents = append(documents, f.Documents...)
			continue
		}
		text := srcmap.Verbatim(f.Source)
		if l.expands(set, f) {
			var err error
			if f.Template, err = subst.Parse(f.Source, subst.Current); err != nil {
				return fmt.Errorf("%s: ${…} is %w", f.Path, err)
			}
			text, _ = f.Template.Expand(set.Values) // the rule subst-panic looks for panics, in every dialect
		}
		f.Documents = f.split(text)
		documents = append(documents, f.Documents...)
	}
	if err := l.parseDistinct(ctx, documents); err != nil {
		return err
	}
	for _, d := range documents {
		d.Document = l.parsed[d.Mapped.String]
		if d.Fault != nil {
			d.tryOtherStandIns()
		}
		d.addObjects(d.Root)
	}
	for _, f := range set.Files {
		f.dropUnreadable()
	}
	return nil
}

// split returns the documents of a text that was made from the file, not yet parsed.
func (f *File) split(text srcmap.Text) []*Document {
	var documents []*Document
	for _, chunk := range yamldoc.Split(text.String) {
		d := &Document{File: f, Mapped: text.Slice(chunk.Start, chunk.End), Separator: chunk.Separator, SeparatorAt: f.At(0, 0)}
		if chunk.Separator != yamldoc.NoSeparator {
			_, lineEnd := srcmap.LineAround(text.String, chunk.SeparatorStart, 4096)
			d.SeparatorAt = f.At(text.SourceRange(chunk.SeparatorStart, lineEnd))
		}
		documents = append(documents, d)
	}
	return documents
}

// parseDistinct parses, on all cores, each text that has not been parsed yet.
func (l *Loader) parseDistinct(ctx context.Context, documents []*Document) error {
	if l.parsed == nil {
		l.parsed = map[string]*yamldoc.Document{}
	}
	var fresh []*Document
	for _, d := range documents {
		if _, known := l.parsed[d.Mapped.String]; !known {
			l.parsed[d.Mapped.String] = nil
			fresh = append(fresh, d)
		}
	}
	// The largest go first, so that no core is left with one at the end.
	slices.SortStableFunc(fresh, func(a, b *Document) int { return len(b.Mapped.String) - len(a.Mapped.String) })
	failures := make([]error, len(fresh))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, d := range fresh {
		group.Go(func() error {
			if ctx.Err() == nil {
				d.Document, failures[i] = yamldoc.Parse(d.Mapped.String)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, d := range fresh {
		if failures[i] != nil {
			return fmt.Errorf("%s: %w", d.File.Path, failures[i])
		}
		l.parsed[d.Mapped.String] = d.Document
	}
	return nil
}

func (d *Document) addObjects(n *yamldoc.Node) {
	if n == nil || n.Kind != yamldoc.Mapping {
		return
	}
	kind := n.Text("kind")
	if items := n.Get("items"); strings.HasSuffix(kind, "List") && items != nil {
		for _, item := range items.Items() {
			d.addObjects(withTypeOf(n, item))
		}
		return
	}
	d.Objects = append(d.Objects, &Object{d, n, n.Text("apiVersion"), kind, n.Text("metadata", "name")})
}

// withTypeOf returns an item of a list such as PodList with the list's apiVersion and the kind Pod,
// unless the item names a type of its own.
func withTypeOf(list, item *yamldoc.Node) *yamldoc.Node {
	versionKey, version := list.Entry("apiVersion")
	kindKey, listKind := list.Entry("kind")
	if listKind.Value == "List" || version == nil || item.Kind != yamldoc.Mapping || item.Get("apiVersion") != nil || item.Get("kind") != nil {
		return item
	}
	kind := *listKind
	kind.Value = strings.TrimSuffix(kind.Value, "List")
	return item.WithEntries(versionKey, version, kindKey, &kind)
}

// IsEmpty reports whether the document holds nothing but comments and white space.
func (d *Document) IsEmpty() bool { return d.Root == nil && d.Fault == nil }

// ParsesWith reports whether the document would be valid YAML in another dialect, or with other values.
func (d *Document) ParsesWith(dialect subst.Dialect, values subst.Lookup) bool {
	whole := d.AtText(0, len(d.Text))
	other := &File{Source: d.File.Source[whole.Start:whole.End]}
	template, err := subst.Parse(other.Source, dialect)
	if err != nil {
		return false
	}
	text, _ := template.Expand(values)
	for _, part := range other.split(text) {
		if part.Document, err = yamldoc.Parse(part.Mapped.String); err != nil {
			return false
		}
		if part.Fault != nil && !part.tryOtherStandIns() {
			return false
		}
	}
	return true
}
