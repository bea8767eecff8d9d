package history

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Published returns the record among a release's files with its path, or nil if it has none.
func Published(release *releases.Release) (*record.Record, string, error) {
	f := topFile(release, record.FileName)
	if f == nil {
		return nil, "", nil
	}
	data, err := f.Read()
	if err != nil {
		return nil, "", err
	}
	published, err := record.Parse(f.Path, data)
	return published, f.Path, err
}

// topFile returns a file at the top of a release or, as in a chart's archive, beside a Chart.yaml one folder down.
func topFile(release *releases.Release, name string) *releases.File {
	wanted := []string{name}
	for _, f := range release.Files {
		if isChart, _ := path.Match("*/Chart.yaml", f.Name); isChart && sourcename.IsArchive(strings.TrimSuffix(filepath.ToSlash(f.Path), "/"+f.Name)) {
			wanted = append(wanted, path.Join(path.Dir(f.Name), name))
		}
	}
	if i := slices.IndexFunc(release.Files, func(f releases.File) bool { return slices.Contains(wanted, f.Name) }); i >= 0 {
		return &release.Files[i]
	}
	return nil
}

// ChartIdentity returns the name and version in a release's Chart.yaml, or zero values. Loading the chart reports any fault.
func ChartIdentity(chart *releases.Release) (name string, version matrix.Version) {
	f := topFile(chart, "Chart.yaml")
	if f == nil {
		return "", version
	}
	data, _ := f.Read()
	text, _ := yamldoc.DecodeText(data)
	if metadata, err := yamldoc.Parse(text); err == nil {
		name = metadata.Root.Text("name")
		version, _ = matrix.ParseVersion(metadata.Root.Text("version"))
	}
	return name, version
}

// Promised returns what was promised for an earlier release. The policy may have been edited since, so the records
// come first: the one that the release published, and the one beside the policy file.
func Promised(policy *matrix.Policy, release *releases.Release, version matrix.Version) (*record.Release, error) {
	published, _, err := Published(release)
	if row := published.Find(version); err != nil || row != nil && len(row.Files) > 0 {
		return row, err
	}
	if policy != nil {
		kept, err := record.Read(filepath.Join(filepath.Dir(policy.Path()), record.FileName))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if row := kept.Find(version); row != nil && len(row.Files) > 0 {
			return row, nil
		}
	}
	return record.Promises(policy, version), nil
}
