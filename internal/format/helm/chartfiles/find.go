package chartfiles

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/releases"
)

// Open opens a folder that a source leads to.
type Open func(ctx context.Context, folder string) (*releases.Release, error)

// Find divides a source into its charts, each of which is yet to be loaded, and the rest.
func Find(ctx context.Context, open Open, source *releases.Release) ([]*Tree, *releases.Release, error) {
	rest := *source
	rest.Files, rest.Skipped = nil, nil
	if folder := Enclosing(source); folder != "" {
		whole, err := open(ctx, folder)
		if err != nil {
			return nil, nil, err
		}
		source = whole
	}
	shared := &budget{}
	if sourcename.IsArchive(source.Source) {
		if err := shared.spendOnFiles(source.Files); err != nil {
			return nil, nil, err
		}
	}
	trees, loose := divide(source.Files, shared)
	for _, skipped := range source.Skipped {
		grafted, err := graft(ctx, open, trees, skipped.Path)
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
		if !sourcename.IsArchive(source.Source) {
			shared = &budget{}
		}
		switch tree, whyNot, err := packagedChart(file, shared); {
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

// divide gives each file to the outermost folder above it that has a Chart.yaml.
func divide(files []releases.File, shared *budget) (trees []*Tree, loose []releases.File) {
	roots := map[string]*Tree{} // by the prefix of their files' names
	for _, f := range files {
		if path.Base(f.Name) == Metadata {
			folder := filepath.Dir(f.Path)
			archive := filepath.Dir(folder)
			packaged := sourcename.IsArchive(archive) && !strings.EqualFold(filepath.Ext(archive), ".zip")
			roots[strings.TrimSuffix(f.Name, Metadata)] = &Tree{Path: folder, packaged: packaged, budget: shared}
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
		if len(tree.Files) == 0 {
			trees = append(trees, tree)
		}
		f.Name = name
		tree.Files = append(tree.Files, f)
	}
	return trees, loose
}

func rootOf(roots map[string]*Tree, name string) (root *Tree, relative string) {
	for i := range len(name) {
		if i == 0 || name[i-1] == '/' {
			if tree := roots[name[:i]]; tree != nil {
				return tree, name[i:]
			}
		}
	}
	return nil, ""
}

// Enclosing returns the folder of the chart whose Chart.yaml or templates were named, or "".
// Such a part stands for the whole, since Helm fails on any file of a chart.
func Enclosing(source *releases.Release) string {
	absolute, err := filepath.Abs(source.Source)
	if _, missing := os.Stat(source.Source); err != nil || missing != nil || sourcename.IsArchive(source.Source) ||
		!source.Single && slices.ContainsFunc(source.Files, func(f releases.File) bool { return path.Base(f.Name) == Metadata }) {
		return ""
	}
	if source.Single && filepath.Base(absolute) == Metadata {
		return filepath.Dir(source.Source)
	}
	for folder := source.Source; absolute != filepath.Dir(absolute); absolute = filepath.Dir(absolute) {
		folder = filepath.Join(folder, "..")
		if filepath.Base(absolute) == "templates" {
			if _, err := os.Stat(filepath.Join(folder, Metadata)); err == nil {
				return folder
			}
		}
	}
	return ""
}

// graft adds to a chart a folder that the source's listing skipped but Helm loads: a hidden folder among
// the templates, or one that a second symbolic link leads to.
func graft(ctx context.Context, open Open, trees []*Tree, folder string) (bool, error) {
	for _, tree := range trees {
		name, err := filepath.Rel(tree.Path, folder)
		name = filepath.ToSlash(name)
		if err != nil || !isLoadedFolder(name) {
			continue
		}
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return false, nil //nolint:nilerr // it is not on disk, and stays listed as skipped
		}
		part, err := open(ctx, folder)
		if err != nil {
			return false, err
		}
		if err := tree.budget.spend(folder, len(part.Files)+1, 0); err != nil {
			return false, err
		}
		for _, f := range part.Files {
			f.Name = name + "/" + f.Name
			tree.Files = append(tree.Files, f)
		}
		for _, skipped := range part.Skipped {
			if _, err := graft(ctx, open, []*Tree{tree}, skipped.Path); err != nil {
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
