// Package chartfiles finds the Helm charts among the files of a source, and gathers the files that Helm
// would load for each. It parses none of them but .helmignore.
package chartfiles

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/helm/helmignore"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/releases"
)

// Metadata is the file that makes a folder a chart.
const Metadata = "Chart.yaml"

// Tree is the files of a chart. Until Load, it has only Path, and all that lies below in Files.
type Tree struct {
	Path      string          // of its folder, on disk or in an archive
	Files     []releases.File // its own, named relative to it
	CI        []releases.File // a top chart's ci/*values.yaml, also those that .helmignore names
	Subcharts []*Tree
	Mount     string   // for a dependency that lies elsewhere, the folder that it would have in its parent
	Strays    []string // the paths of entries in charts/ that are not charts
	Sizes     []FileSize
	Skipped   []releases.Skipped

	IgnoreFile *releases.File // nil where Helm reads none
	Ignore     *helmignore.Rules

	packaged bool // Helm takes an archive as it is, without .helmignore
	budget   *budget
}

// FileSize is the length of a file that is large enough for some Helm to mind.
type FileSize struct {
	Path  string
	Bytes int
}

func (t *Tree) index(name string) int {
	return slices.IndexFunc(t.Files, func(f releases.File) bool { return f.Name == name })
}

func (t *Tree) isChart() bool { return t.index(Metadata) >= 0 }

// IsPackaged reports whether the chart comes from an archive.
func (t *Tree) IsPackaged() bool { return t.packaged }

// Metadata returns the chart's Chart.yaml.
func (t *Tree) Metadata() releases.File { return t.Files[t.index(Metadata)] }

func (t *Tree) skip(path, reason string) {
	t.Skipped = append(t.Skipped, releases.Skipped{Path: path, Reason: reason})
}

// Load brings a chart that Find returned into memory, with its subcharts to any depth. Call it once.
func (t *Tree) Load() error {
	for _, f := range t.Files {
		if path.Dir(f.Name) == "ci" && strings.HasSuffix(f.Name, "values.yaml") {
			t.CI = append(t.CI, f)
		}
	}
	if !t.packaged {
		if err := t.applyIgnore(); err != nil {
			return err
		}
	}
	return t.load(0)
}

// applyIgnore drops what the top folder's .helmignore names; a subchart's own does not count.
// Chart.yaml stays, so that a rule can say why Helm misses it.
func (t *Tree) applyIgnore() error {
	const name = ".helmignore"
	var text string
	if i := t.index(name); i >= 0 {
		t.IgnoreFile = &t.Files[i]
		data, err := t.IgnoreFile.Read()
		if err != nil {
			return err
		}
		text, _ = yamldoc.DecodeText(data)
	}
	t.Ignore = helmignore.Parse(text)
	var kept []releases.File
	for _, f := range t.Files {
		switch pattern := t.Ignore.Ignores(f.Name); {
		case f.Name == name:
		case pattern == nil || f.Name == Metadata:
			kept = append(kept, f)
		case pattern.End == 0:
			t.skip(f.Path, "Helm ignores a dotfile in templates/")
		default:
			t.skip(f.Path, "left out by .helmignore")
		}
	}
	t.Files = kept
	return nil
}

func (t *Tree) load(depth int) error {
	if depth > limits.Nesting {
		return fmt.Errorf("%s: subcharts are %w", t.Path, limits.ErrNesting)
	}
	var own, below []releases.File
	for _, f := range t.Files {
		if strings.HasPrefix(f.Name, "charts/") {
			below = append(below, f)
			continue
		}
		data, err := t.read(f)
		if err != nil {
			return err
		}
		own = append(own, releases.NewFile(f.Path, f.Name, data))
	}
	t.Files = own
	entries, err := t.divideSubcharts(below)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !entry.isChart() {
			t.Strays = append(t.Strays, entry.Path)
			t.skip(entry.Path, "not a chart")
			continue
		}
		if err := entry.load(depth + 1); err != nil {
			return err
		}
		t.Subcharts = append(t.Subcharts, entry)
	}
	return nil
}

// read returns the bytes of a file, and notes its size if that is large.
func (t *Tree) read(f releases.File) ([]byte, error) {
	const large = 1 << 20
	data, err := f.Read()
	if len(data) > large {
		t.Sizes = append(t.Sizes, FileSize{f.Path, len(data)})
	}
	return data, err
}

// divideSubcharts returns a tree for each entry of charts/ that Helm takes for a subchart.
func (t *Tree) divideSubcharts(files []releases.File) ([]*Tree, error) {
	var entries []*Tree
	folders := map[string]*Tree{}
	for _, f := range files {
		entry, name, inFolder := strings.Cut(strings.TrimPrefix(f.Name, "charts/"), "/")
		switch {
		case entry[0] == '_' || entry[0] == '.' || path.Ext(f.Name) == ".prov":
			t.skip(f.Path, "Helm does not take it for a subchart")
		case !inFolder && path.Ext(entry) == ".tgz":
			data, err := t.read(f)
			if err != nil {
				return nil, err
			}
			unpacked, err := t.budget.unpack(f.Path, data)
			if err != nil {
				return nil, err
			}
			entries = append(entries, unpacked)
		default:
			if folders[entry] == nil {
				folder := strings.TrimRight(f.Path[:max(0, len(f.Path)-len(name))], `/\`)
				folders[entry] = &Tree{Path: folder, budget: t.budget}
				entries = append(entries, folders[entry])
			}
			f.Name = name
			folders[entry].Files = append(folders[entry].Files, f)
		}
	}
	return entries, nil
}
