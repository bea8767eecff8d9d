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

// ParseFiles cuts each file into documents and parses them. expands says in which files ${…} is expanded first.
func (l *Load) ParseFiles(ctx context.Context, files []*File, expands func(*File) bool) error {
	var documents []*Document
	for _, f := range files {
		text := srcmap.Verbatim(f.Source)
		if expands(f) {
			// A placeholder takes about as much memory as a small document.
			placeholders := strings.Count(f.Source, "${") + strings.Count(f.Source, "$$")
			if l.Set.ExpandsBareNames() {
				placeholders = strings.Count(f.Source, "$")
			}
			err := l.Nodes.AddDocuments(placeholders)
			if err != nil {
				return fmt.Errorf("%s: %w", f.Path, err)
			}
			if f.Template, err = subst.Parse(f.Source, subst.Current); err != nil {
				return fmt.Errorf("%s: ${…} is %w", f.Path, err)
			}
			text, _, err = f.Template.Expand(l.Set.Values) // the rule subst-panic looks for panics, in every dialect
			if l.Set.ExpandsBareNames() {                  // f.Template stays, since rules look in it for what such a client leaves as text
				text, err = expandBareNames(f.Source, l.Set.Values)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", f.Path, err)
			}
		}
		f.Documents = f.Split(text)
		if err := l.Nodes.AddDocuments(len(f.Documents)); err != nil {
			return fmt.Errorf("%s: %w", f.Path, err)
		}
		documents = append(documents, f.Documents...)
	}
	return l.parseCounted(ctx, documents, variableStandIns)
}

// ParseDocuments parses documents that File.Split returned, and finds their objects.
// Where one does not parse, it tries other stand-ins.
func (l *Loader) ParseDocuments(ctx context.Context, documents []*Document, search StandInSearch) error {
	if err := l.Nodes.AddDocuments(len(documents)); err != nil && len(documents) > 0 {
		return fmt.Errorf("%s: %w", documents[0].File.Path, err)
	}
	return l.parseCounted(ctx, documents, search)
}

// parseCounted is ParseDocuments for documents that l.Nodes has counted.
func (l *Loader) parseCounted(ctx context.Context, documents []*Document, search StandInSearch) error {
	if err := l.parseDistinct(ctx, documents); err != nil {
		return err
	}
	for _, d := range documents {
		d.Document = l.parsed[d.Mapped.String]
		d.Mapped.String = d.Text // the same text, so that only one copy is kept
		if d.Fault != nil {
			d.tryOtherStandIns(search)
		}
		root := d.Root
		if !l.AsGiven {
			d.Mapped = withEncryptedAsStandIns(d.Mapped)
			root = d.decryptedRoot()
		}
		d.addObjects(root)
	}
	return nil
}

// Split returns the documents of a text that was made from the file, not yet parsed.
func (f *File) Split(text srcmap.Text) []*Document {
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
				d.Document, failures[i] = l.Nodes.Parse(d.Mapped.String)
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

// ParsesWith reports whether the document would be valid YAML in another dialect, or with other values.
func (d *Document) ParsesWith(dialect subst.Dialect, values subst.Lookup) bool {
	whole := d.AtText(0, len(d.Text))
	other := &File{Source: d.File.Source[whole.Start:whole.End]}
	template, err := subst.Parse(other.Source, dialect)
	if err != nil {
		return false
	}
	text, _, err := template.Expand(values)
	if err != nil {
		return false
	}
	for _, part := range other.Split(text) {
		if part.Document, err = yamldoc.Parse(part.Mapped.String); err != nil {
			return false
		}
		if part.Fault != nil && !part.tryOtherStandIns(variableStandIns) {
			return false
		}
	}
	return true
}
