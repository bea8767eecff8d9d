package artifact

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/format/helm/chartfiles"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/releases"
)

// chartReader parses one chart with its subcharts, and lists each file in the set as checked or skipped.
type chartReader struct {
	set     *Set
	parsing errgroup.Group
	top     string // the path of the top chart
}

func newChartReader(set *Set) *chartReader {
	r := &chartReader{set: set}
	r.parsing.SetLimit(runtime.GOMAXPROCS(0))
	return r
}

func (r *chartReader) readTop(tree *chartfiles.Tree) (*Chart, error) {
	if err := tree.Load(); err != nil {
		return nil, err
	}
	r.top = tree.Path
	chart, err := r.read(tree)
	return chart, cmp.Or(r.parsing.Wait(), err)
}

func (r *chartReader) read(tree *chartfiles.Tree) (chart *Chart, err error) {
	chart = &Chart{Path: tree.Path, Strays: tree.Strays, Sizes: tree.Sizes, Ignore: tree.Ignore}
	r.set.Skipped = append(r.set.Skipped, tree.Skipped...)
	if tree.IgnoreFile != nil {
		if chart.IgnoreFile, err = r.text(*tree.IgnoreFile); err != nil {
			return nil, err
		}
	}
	if chart.Metadata, err = r.document(tree.Metadata()); err != nil {
		return nil, err
	}
	for _, f := range tree.Files {
		if err := r.readFile(chart, f); err != nil {
			return nil, err
		}
	}
	for _, subtree := range tree.Subcharts {
		subchart, err := r.read(subtree)
		if err != nil {
			return nil, err
		}
		chart.Subcharts = append(chart.Subcharts, subchart)
	}
	return chart, nil
}

func (r *chartReader) readFile(chart *Chart, f releases.File) (err error) {
	isTemplate, partial := strings.HasPrefix(f.Name, "templates/"), strings.HasPrefix(path.Base(f.Name), "_")
	switch {
	case f.Name == chartfiles.Metadata:
	case f.Name == "requirements.yaml":
		chart.Requirements, err = r.document(f)
	case f.Name == "values.yaml":
		return r.values(chart, f)
	case f.Name == "values.schema.json":
		chart.Schema, err = r.text(f)
	case isTemplate && !partial && chart.Field("type").Text() == "library":
		r.set.skip(f.Path, "Helm parses only the _ files of a library chart")
	case isTemplate:
		return r.template(chart, f, partial)
	case strings.HasPrefix(f.Name, "crds/") && hasManifestExtension(f.Name) && !strings.HasPrefix(path.Base(f.Name), "._"):
		return r.crd(chart, f)
	default:
		r.set.skip(f.Path, "Helm does not parse it")
	}
	return err
}

// name returns a file's name in the top chart, which is the same in a folder and in its archive.
func (r *chartReader) name(f releases.File) string {
	if name, err := filepath.Rel(r.top, f.Path); err == nil {
		return filepath.ToSlash(name)
	}
	return f.Name
}

// text reads a file and lists it as checked. Helm parses a binary file like any other.
func (r *chartReader) text(file releases.File) (*File, error) {
	data, err := file.Read()
	if err != nil {
		return nil, err
	}
	f := &File{Path: file.Path, Name: r.name(file), Role: Other}
	if f.Source, f.Encoding = yamldoc.DecodeText(data); f.Encoding == yamldoc.Binary {
		f.Source = strings.ToValidUTF8(string(data), "\ufffd")
	}
	r.set.Files = append(r.set.Files, f)
	return f, nil
}

func (r *chartReader) document(file releases.File) (*Document, error) {
	f, err := r.text(file)
	if err != nil {
		return nil, err
	}
	return f.documentAt(0, len(f.Source))
}

// documentAt parses the first document in a range of the source.
func (f *File) documentAt(start, end int) (*Document, error) {
	parsed, err := yamldoc.Parse(f.Source[start:end])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	return &Document{Document: parsed, File: f, Mapped: srcmap.Verbatim(f.Source).Slice(start, end)}, nil
}

func (r *chartReader) values(chart *Chart, file releases.File) error {
	f, err := r.text(file)
	if err != nil {
		return err
	}
	r.parsing.Go(func() error {
		first, err := f.documentAt(0, len(f.Source))
		if chart.Values = []*Document{first}; err != nil || first.Root == nil {
			return err
		}
		for _, chunk := range yamldoc.Split(f.Source) {
			if chunk.Start > first.Root.Offset {
				later, err := f.documentAt(chunk.Start, chunk.End)
				if err != nil {
					return err
				}
				chart.Values = append(chart.Values, later)
			}
		}
		return nil
	})
	return nil
}

func (r *chartReader) template(chart *Chart, file releases.File, partial bool) error {
	f, err := r.text(file)
	if err != nil {
		return err
	}
	t := &ChartTemplate{File: f, Chart: chart, Partial: partial}
	chart.Templates = append(chart.Templates, t)
	r.parsing.Go(func() (err error) {
		if t.Template, err = gotmpl.Parse(f.Source); err != nil {
			return fmt.Errorf("%s: %w", f.Path, err)
		}
		t.Trace = t.Template.Trace()
		return nil
	})
	return nil
}

func (r *chartReader) crd(chart *Chart, file releases.File) error {
	f, err := Read(file)
	if err != nil {
		return err
	}
	f.Name, f.Role, f.Verbatim = r.name(file), Manifest, true
	chart.CRDs, r.set.Files = append(chart.CRDs, f), append(r.set.Files, f)
	return nil
}
