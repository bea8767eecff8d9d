package helm

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/chartfiles"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/releases"
)

// chartReader parses one chart with its subcharts, and lists each file in the set as checked or skipped.
type chartReader struct {
	load    *artifact.Load
	unit    *artifact.Unit
	texts   *sharedTexts
	parsing errgroup.Group
	top     string // the path of the top chart, or of the dependency that is being read from elsewhere
	mount   string // where that dependency would lie in the top chart
}

func newChartReader(load *artifact.Load, unit *artifact.Unit, texts *sharedTexts) *chartReader {
	r := &chartReader{load: load, unit: unit, texts: texts}
	r.parsing.SetLimit(runtime.GOMAXPROCS(0))
	return r
}

func (r *chartReader) readTop(ctx context.Context, tree *chartfiles.Tree) (*Chart, error) {
	if err := tree.Load(); err != nil {
		return nil, err
	}
	unresolved := resolveDependencies(ctx, r.load, tree)
	r.top = tree.Path
	chart, err := r.read(tree)
	if err == nil {
		chart.unresolved = unresolved
	}
	return chart, cmp.Or(r.parsing.Wait(), err)
}

func (r *chartReader) read(tree *chartfiles.Tree) (chart *Chart, err error) {
	chart = &Chart{Path: tree.Path, Strays: tree.Strays, Sizes: tree.Sizes, Ignore: tree.Ignore, files: map[string]string{}}
	r.load.Set.Skipped = append(r.load.Set.Skipped, tree.Skipped...)
	if tree.IgnoreFile != nil {
		if chart.IgnoreFile, err = r.text(*tree.IgnoreFile); err != nil {
			return nil, err
		}
	}
	if chart.Metadata, err = r.document(tree.Metadata()); err != nil {
		return nil, err
	}
	for _, f := range tree.Files {
		if err := cmp.Or(r.addToFiles(chart, f), r.readFile(chart, f)); err != nil {
			return nil, err
		}
	}
	for _, file := range tree.CI {
		f, err := r.text(file)
		if err != nil {
			return nil, err
		}
		chart.CI = append(chart.CI, f)
	}
	for _, subtree := range tree.Subcharts {
		top, mount := r.top, r.mount
		if subtree.Mount != "" {
			r.mount = path.Join(r.name(releases.File{Path: tree.Path}), subtree.Mount)
			r.top = subtree.Path
		}
		subchart, err := r.read(subtree)
		r.top, r.mount = top, mount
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
		r.load.Skip(f.Path, "Helm parses only the _ files of a library chart")
	case isTemplate:
		return r.template(chart, f)
	case strings.HasPrefix(f.Name, "crds/") && artifact.HasManifestExtension(f.Name) && !strings.HasPrefix(path.Base(f.Name), "._"):
		return r.crd(chart, f)
	default:
		r.load.Skip(f.Path, "Helm does not parse it")
	}
	return err
}

// name returns a file's name in the top chart, which is the same in a folder and in its archive.
func (r *chartReader) name(f releases.File) string {
	if name, err := filepath.Rel(r.top, f.Path); err == nil {
		return path.Join(r.mount, filepath.ToSlash(name))
	}
	return f.Name
}

// text reads a file and lists it as checked. Helm parses a binary file like any other.
func (r *chartReader) text(file releases.File) (*artifact.File, error) {
	data, err := file.Read()
	if err != nil {
		return nil, err
	}
	f := &artifact.File{Path: file.Path, Name: r.name(file), Role: artifact.Other, Installer: Client}
	f.Source, f.Encoding = yamldoc.DecodeMarked(data)
	if f.Encoding == yamldoc.Binary {
		f.Source = strings.ToValidUTF8(string(data), "\ufffd")
	}
	f.Source = r.texts.share(f.Source)
	r.load.Add(r.unit, f)
	return f, nil
}

func (r *chartReader) document(file releases.File) (*artifact.Document, error) {
	f, err := r.text(file)
	if err != nil {
		return nil, err
	}
	return documentAt(&r.load.Nodes, f, 0, len(f.Source))
}

// documentAt parses the first document in a range of the source.
func documentAt(nodes *yamldoc.Budget, f *artifact.File, start, end int) (*artifact.Document, error) {
	parsed, err := nodes.Parse(f.Source[start:end])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	return &artifact.Document{Document: parsed, File: f, Mapped: srcmap.Verbatim(f.Source).Slice(start, end)}, nil
}

func (r *chartReader) values(chart *Chart, file releases.File) error {
	f, err := r.text(file)
	if err != nil {
		return err
	}
	r.parsing.Go(func() error {
		first, err := documentAt(&r.load.Nodes, f, 0, len(f.Source))
		chart.Values = []*artifact.Document{first}
		if err != nil || first.Root == nil {
			return err
		}
		for _, chunk := range yamldoc.Split(f.Source) {
			if chunk.Start > first.Root.Offset {
				later, err := documentAt(&r.load.Nodes, f, chunk.Start, chunk.End)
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

// template reads a template. It is parsed when the chart is rendered.
func (r *chartReader) template(chart *Chart, file releases.File) error {
	f, err := r.text(file)
	if err != nil {
		return err
	}
	f.Verbatim = true
	chart.Templates = append(chart.Templates, &ChartTemplate{File: f, Chart: chart, name: file.Name})
	return nil
}

// addToFiles puts a file into .Files, which holds all but those that Helm reads for itself.
func (r *chartReader) addToFiles(chart *Chart, f releases.File) error {
	isHelms := slices.Contains([]string{chartfiles.Metadata, "Chart.lock", "values.yaml", "values.schema.json"}, f.Name)
	if isHelms || strings.HasPrefix(f.Name, "templates/") {
		return nil
	}
	data, err := f.Read()
	chart.files[f.Name] = r.texts.share(strings.TrimPrefix(string(data), "\ufeff"))
	return err
}

func (r *chartReader) crd(chart *Chart, file releases.File) error {
	f, err := artifact.Read(file)
	if err != nil {
		return err
	}
	f.Source = r.texts.share(f.Source)
	f.Name = r.name(file)
	f.Installer = Client
	f.Verbatim = true
	chart.CRDs = append(chart.CRDs, f)
	r.load.Add(r.unit, f)
	return nil
}
