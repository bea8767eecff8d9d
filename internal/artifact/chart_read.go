package artifact

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/gotmpl"
	"github.com/compatctl/compatctl/internal/helmignore"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/srcmap"
	"github.com/compatctl/compatctl/internal/yamldoc"
	"github.com/compatctl/compatctl/releases"
)

// chartReader reads one chart with its subcharts, and lists each file in the set as checked or skipped.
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

func (r *chartReader) readTop(tree *chartTree) (*Chart, error) {
	r.top = tree.path
	chart := &Chart{}
	if !tree.packaged {
		if err := r.applyIgnore(chart, tree); err != nil {
			return nil, err
		}
	} else if err := chargeArchive(tree); err != nil {
		return nil, err
	}
	err := r.read(chart, tree, 0)
	return chart, cmp.Or(r.parsing.Wait(), err)
}

// chargeArchive counts an archive that was unpacked before it came here against the limits that it shares.
func chargeArchive(tree *chartTree) error {
	if tree.budget.entries > 0 {
		return nil
	}
	for _, f := range tree.files {
		data, err := f.Read()
		if err == nil {
			err = tree.budget.spend(f.Path, 1, len(data))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// applyIgnore drops what the top folder's .helmignore names; a subchart's own does not count.
// Chart.yaml stays, so that a rule can say why Helm misses it.
func (r *chartReader) applyIgnore(chart *Chart, tree *chartTree) (err error) {
	const name = ".helmignore"
	chart.Ignore = helmignore.Parse("")
	if tree.has(name) {
		if chart.IgnoreFile, err = r.text(tree.file(name)); err != nil {
			return err
		}
		chart.Ignore = helmignore.Parse(chart.IgnoreFile.Source)
	}
	var kept []releases.File
	for _, f := range tree.files {
		switch pattern := chart.Ignore.Ignores(f.Name); {
		case f.Name == name:
		case pattern == nil || f.Name == chartFile:
			kept = append(kept, f)
		case pattern.End == 0:
			r.set.skip(f.Path, "Helm ignores a dotfile in templates/")
		default:
			r.set.skip(f.Path, "left out by .helmignore")
		}
	}
	tree.files = kept
	return nil
}

func (r *chartReader) read(chart *Chart, tree *chartTree, depth int) (err error) {
	if depth > limits.Nesting {
		return fmt.Errorf("%s: subcharts are %w", tree.path, limits.ErrNesting)
	}
	chart.Path = tree.path
	if chart.Metadata, err = r.document(tree.file(chartFile)); err != nil {
		return err
	}
	var below []releases.File
	for _, f := range tree.files {
		if strings.HasPrefix(f.Name, "charts/") {
			below = append(below, f)
		} else if err := r.readFile(chart, f); err != nil {
			return err
		}
	}
	subtrees, err := r.subtrees(chart, tree, below)
	if err != nil {
		return err
	}
	for _, subtree := range subtrees {
		subchart := &Chart{}
		if err := r.read(subchart, subtree, depth+1); err != nil {
			return err
		}
		chart.Subcharts = append(chart.Subcharts, subchart)
	}
	return nil
}

func (r *chartReader) readFile(chart *Chart, f releases.File) (err error) {
	isTemplate, partial := strings.HasPrefix(f.Name, "templates/"), strings.HasPrefix(path.Base(f.Name), "_")
	if f, err = chart.measure(f); err != nil {
		return err
	}
	switch {
	case f.Name == chartFile:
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

// measure notes a file that is large enough for some Helm to mind, and returns it held in memory.
func (c *Chart) measure(f releases.File) (releases.File, error) {
	const large = 1 << 20
	data, err := f.Read()
	if len(data) > large {
		c.Sizes = append(c.Sizes, FileSize{f.Path, len(data)})
	}
	return releases.NewFile(f.Path, f.Name, data), err
}

// subtrees divides what lies in charts/.
func (r *chartReader) subtrees(chart *Chart, tree *chartTree, files []releases.File) ([]*chartTree, error) {
	var all, charts []*chartTree
	folders := map[string]*chartTree{}
	for _, f := range files {
		entry, name, inFolder := strings.Cut(strings.TrimPrefix(f.Name, "charts/"), "/")
		switch {
		case entry[0] == '_' || entry[0] == '.' || path.Ext(f.Name) == ".prov":
			r.set.skip(f.Path, "Helm does not take it for a subchart")
		case !inFolder && path.Ext(entry) == ".tgz":
			f, err := chart.measure(f)
			if err != nil {
				return nil, err
			}
			unpacked, err := tree.budget.unpack(f)
			if err != nil {
				return nil, err
			}
			all = append(all, unpacked)
		default:
			if folders[entry] == nil {
				folder := strings.TrimRight(f.Path[:max(0, len(f.Path)-len(name))], `/\`)
				folders[entry] = &chartTree{path: folder, budget: tree.budget}
				all = append(all, folders[entry])
			}
			f.Name = name
			folders[entry].files = append(folders[entry].files, f)
		}
	}
	for _, subtree := range all {
		if subtree.has(chartFile) {
			charts = append(charts, subtree)
		} else {
			chart.Strays = append(chart.Strays, subtree.path)
			r.set.skip(subtree.path, "not a chart")
		}
	}
	return charts, nil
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
