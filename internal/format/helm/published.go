package helm

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/compatctl/compatctl/internal/format/helm/chartfiles"
	"github.com/compatctl/compatctl/releases"
)

// SameAsPublished implements artifact.Packager. It compares what "helm package" would put in the archive,
// apart from the dependencies that it would download.
func (Format) SameAsPublished(ctx context.Context, opener *releases.Opener, source, published *releases.Release) (bool, error) {
	var trees []*chartfiles.Tree
	for _, release := range []*releases.Release{source, published} {
		found, _, err := chartfiles.Find(ctx, opener.Open, release)
		if err != nil || len(found) != 1 {
			return false, err
		}
		if err := found[0].Load(); err != nil {
			return false, err
		}
		trees = append(trees, found[0])
	}
	return sameChart(trees[0], trees[1], trees[0].IsPackaged() || trees[1].IsPackaged()), nil
}

func sameChart(a, b *chartfiles.Tree, isPackaged bool) bool {
	if !maps.EqualFunc(contentOf(a, isPackaged), contentOf(b, isPackaged), bytes.Equal) {
		return false
	}
	for _, sub := range a.Subcharts {
		name := nameOfTree(sub)
		i := slices.IndexFunc(b.Subcharts, func(other *chartfiles.Tree) bool { return nameOfTree(other) == name })
		if i >= 0 && !sub.IsPackaged() && !sameChart(sub, b.Subcharts[i], isPackaged) {
			return false
		}
	}
	return true
}

func nameOfTree(tree *chartfiles.Tree) string {
	return ChartField(parseLeniently(tree.Metadata()), "name").Text()
}

func contentOf(tree *chartfiles.Tree, isPackaged bool) map[string][]byte {
	content := map[string][]byte{}
	for _, f := range tree.Files {
		data, _ := f.Read() // Load has read it
		switch f.Name {
		case ".helmignore", "Chart.lock", "requirements.lock", "compatctl.yaml", "compatctl.yml", "compatibility.yaml":
		default:
			content[f.Name] = bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
		}
	}
	if isPackaged {
		content[chartfiles.Metadata] = essentialsOf(tree.Metadata())
	}
	return content
}

// essentialsOf returns the fields of Chart.yaml that decide what is installed. Packaging writes the file anew,
// and may set appVersion.
func essentialsOf(file releases.File) []byte {
	metadata := parseLeniently(file)
	text := ChartField(metadata, "kubeVersion").Text() + "\n"
	for _, d := range ChartField(metadata, "dependencies").Items() {
		for _, key := range []string{"name", "version", "repository", "condition", "alias"} {
			text += ChartField(d, key).Text() + "\n"
		}
	}
	return []byte(text)
}
