package artifact

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/releases"
)

const chartFile = "Chart.yaml"

// chartTree is the files of a chart, not yet read. Their names are relative to the chart.
type chartTree struct {
	path     string
	files    []releases.File
	packaged bool // Helm takes an archive as it is, without .helmignore
	budget   *archiveBudget
}

func (t *chartTree) index(name string) int {
	return slices.IndexFunc(t.files, func(f releases.File) bool { return f.Name == name })
}

func (t *chartTree) has(name string) bool { return t.index(name) >= 0 }

// file returns a file that the tree has.
func (t *chartTree) file(name string) releases.File { return t.files[t.index(name)] }

// findCharts divides a source into its charts and the rest.
func findCharts(source *releases.Release) ([]*chartTree, *releases.Release, error) {
	rest := *source
	rest.Files, rest.Skipped = nil, nil
	if folder := enclosingChart(source); folder != "" {
		whole, err := openPart(folder)
		if err != nil {
			return nil, nil, err
		}
		source = whole
	}
	budget := &archiveBudget{}
	trees, loose := divide(source.Files, budget)
	for _, skipped := range source.Skipped {
		grafted, err := graft(trees, skipped.Path)
		if err != nil {
			return nil, nil, err
		}
		if !grafted {
			rest.Skipped = append(rest.Skipped, skipped)
		}
	}
	for _, file := range loose {
		if !mayBePackagedChart(file.Name) {
			rest.Files = append(rest.Files, file)
			continue
		}
		if !releases.IsArchive(source.Source) {
			budget = &archiveBudget{}
		}
		switch tree, whyNot, err := packagedChart(file, budget); {
		case err != nil:
			return nil, nil, err
		case tree == nil:
			rest.Skipped = append(rest.Skipped, releases.Skipped{Path: file.Path, Reason: whyNot})
		default:
			trees = append(trees, tree)
		}
	}
	return trees, &rest, nil
}

// packagedChart returns the chart in an archive, or why there is none. An archive that is broken or too large
// is an error only if it is named as helm package names one.
func packagedChart(file releases.File, budget *archiveBudget) (tree *chartTree, whyNot string, err error) {
	data, err := file.Read()
	if _, tooLarge := errors.AsType[limits.Error](err); err != nil && !tooLarge {
		return nil, "", err
	}
	if err == nil {
		tree, err = budget.unpack(releases.NewFile(file.Path, file.Name, data))
	}
	switch {
	case err != nil && versionedArchive.MatchString(file.Name):
		return nil, "", err
	case err != nil:
		return nil, strings.TrimPrefix(err.Error(), file.Path+": "), nil
	case !tree.has(chartFile):
		return nil, "an archive that is not a chart", nil
	}
	return tree, "", nil
}

var (
	versionedArchive = regexp.MustCompile(`\d\.\d+\.\d[^/]*$`)
	platformName     = regexp.MustCompile(`(?i)(linux|darwin|macos|windows)[-_.](amd|arm|aarch|x86|x64|386|ppc|s390)`)
)

// mayBePackagedChart passes over the programs that are attached to a release, which are large and may have to be downloaded.
func mayBePackagedChart(name string) bool {
	name = path.Base(name)
	return strings.EqualFold(path.Ext(name), ".tgz") && name[0] != '.' && !platformName.MatchString(name)
}

// divide gives each file to the outermost folder above it that has a Chart.yaml.
func divide(files []releases.File, budget *archiveBudget) (trees []*chartTree, loose []releases.File) {
	roots := map[string]*chartTree{} // by the prefix of their files' names
	for _, f := range files {
		if path.Base(f.Name) == chartFile {
			folder := filepath.Dir(f.Path)
			archive := filepath.Dir(folder)
			packaged := releases.IsArchive(archive) && !strings.EqualFold(filepath.Ext(archive), ".zip")
			roots[strings.TrimSuffix(f.Name, chartFile)] = &chartTree{path: folder, packaged: packaged, budget: budget}
		}
	}
	if len(roots) == 0 {
		return nil, files
	}
	for _, f := range files {
		tree, name := rootOf(roots, f.Name)
		if tree == nil {
			loose = append(loose, f)
			continue
		}
		if len(tree.files) == 0 {
			trees = append(trees, tree)
		}
		f.Name = name
		tree.files = append(tree.files, f)
	}
	return trees, loose
}

func rootOf(roots map[string]*chartTree, name string) (root *chartTree, relative string) {
	for i := range len(name) {
		if i == 0 || name[i-1] == '/' {
			if tree := roots[name[:i]]; tree != nil {
				return tree, name[i:]
			}
		}
	}
	return nil, ""
}

// enclosingChart returns the folder of the chart whose Chart.yaml or templates were named, or "".
// Such a part stands for the whole, since Helm fails on any file of a chart.
func enclosingChart(source *releases.Release) string {
	absolute, err := filepath.Abs(source.Source)
	if _, missing := os.Stat(source.Source); err != nil || missing != nil || releases.IsArchive(source.Source) ||
		!source.Single && slices.ContainsFunc(source.Files, func(f releases.File) bool { return path.Base(f.Name) == chartFile }) {
		return ""
	}
	if source.Single && filepath.Base(absolute) == chartFile {
		return filepath.Dir(source.Source)
	}
	for folder := source.Source; absolute != filepath.Dir(absolute); absolute = filepath.Dir(absolute) {
		if folder = filepath.Join(folder, ".."); filepath.Base(absolute) == "templates" {
			if _, err := os.Stat(filepath.Join(folder, chartFile)); err == nil {
				return folder
			}
		}
	}
	return ""
}

func openPart(folder string) (*releases.Release, error) {
	return new(releases.Opener).Open(context.Background(), folder)
}

// graft adds to a chart a folder that the listing passed over and Helm does not: a hidden one among
// the templates, or one that a second link leads to.
func graft(trees []*chartTree, folder string) (bool, error) {
	for _, tree := range trees {
		name, err := filepath.Rel(tree.path, folder)
		if name = filepath.ToSlash(name); err != nil || !isLoadedFolder(name) {
			continue
		}
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return false, nil //nolint:nilerr // it is not on disk, and stays listed as skipped
		}
		part, err := openPart(folder)
		if err != nil {
			return false, err
		}
		if tree.budget.entries += len(part.Files) + 1; tree.budget.entries > limits.ArchiveEntries {
			return false, fmt.Errorf("%s: with its linked folders it %w", tree.path, limits.ErrArchiveEntries)
		}
		for _, f := range part.Files {
			f.Name = name + "/" + f.Name
			tree.files = append(tree.files, f)
		}
		for _, skipped := range part.Skipped {
			if _, err := graft([]*chartTree{tree}, skipped.Path); err != nil {
				return false, err
			}
		}
		return true, nil
	}
	return false, nil
}

// isLoadedFolder reports whether Helm looks for templates, CRDs or subcharts in a folder of a chart.
func isLoadedFolder(name string) bool {
	parts := strings.Split(name, "/")
	for len(parts) >= 2 && parts[0] == "charts" && !strings.HasPrefix(parts[1], ".") {
		parts = parts[2:]
	}
	return len(parts) == 0 || parts[0] == "templates" || parts[0] == "crds" || len(parts) == 1 && parts[0] == "charts"
}

// archiveBudget makes the archives inside one another share the limits of one.
type archiveBudget struct{ entries, bytes int }

func (b *archiveBudget) spend(path string, entries, bytes int) error {
	switch b.entries, b.bytes = b.entries+entries, b.bytes+bytes; {
	case b.entries > limits.ArchiveEntries:
		return fmt.Errorf("%s: with the rest of its chart it %w", path, limits.ErrArchiveEntries)
	case b.bytes > limits.ArchiveBytes:
		return fmt.Errorf("%s: with the rest of its chart it %w", path, limits.ErrArchiveBytes)
	}
	return nil
}

// unpack reads a packaged chart. Helm drops the first folder of each name, whatever it is called.
func (b *archiveBudget) unpack(file releases.File) (*chartTree, error) {
	data, err := file.Read()
	if err != nil {
		return nil, err
	}
	archive, err := releases.Unpack(file.Path, data)
	if err != nil {
		return nil, err
	}
	tree := &chartTree{path: file.Path, packaged: true, budget: b}
	for _, f := range archive.Files {
		content, err := f.Read()
		if err == nil {
			err = b.spend(file.Path, 1, len(content))
		}
		if err != nil {
			return nil, err
		}
		if _, f.Name, _ = strings.Cut(f.Name, "/"); f.Name == chartFile {
			tree.path = filepath.Dir(f.Path)
		}
		tree.files = append(tree.files, f)
	}
	return tree, b.spend(file.Path, len(archive.Skipped), 0)
}
