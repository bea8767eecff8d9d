package history

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// judge returns the record's row for a release. The row depends only on the files and
// the policy: not on other releases, the date or where the files lie. version overrides the release's own.
func judge(ctx context.Context, opener *releases.Opener, release *releases.Release, version matrix.Version, policy *matrix.Policy) (*record.Release, error) {
	if release.Single && version.IsZero() { // its folder's name would let it replace the row of the whole release
		return nil, fmt.Errorf("%s: it is one file; name the release's folder, or give --release if it is the whole release", release.Source)
	}
	// A release carries the record, and a chart's folder may hold both of the project's files.
	release.Files = slices.DeleteFunc(release.Files, func(f releases.File) bool { return isProjectFile(f.Name) })
	run, err := engine.Load(ctx, engine.Request{Sources: []*releases.Release{release}, Version: version, Policy: policy, Opener: opener, Gate: true, Timeless: true})
	if err != nil {
		return nil, err
	}
	set := run.Set
	if set.Version.IsZero() {
		return nil, fmt.Errorf("%s: the release's version is unknown; give it with --release", release.Source)
	}
	report, err := run.Judge()
	if err != nil {
		return nil, err
	}
	row := &record.Release{Version: set.Version, Withdrawn: policy.Withdrawn(set.Version), Prerequisites: policy.Prerequisites(set.Version)}
	if len(capi.Providers(set)) > 0 {
		row.Contract = capi.Providers(set)[0].Contract.Name
	}
	if row.Files, err = checksums(release, report); err != nil {
		return nil, err
	}
	causes := slices.Clone(report.Findings)
	for _, waived := range report.Waived {
		row.Waived = append(row.Waived, waived.Finding.Rule)
		if waived.Finding.Client != "" {
			causes = append(causes, waived.Finding)
		}
	}
	promised, _ := policy.Supports(set.Version)
	for _, judged := range report.Clients {
		c := record.Client{Name: judged.Name}
		if c.Compatible, err = matrix.ParseSet(judged.Compatible); err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(promised, func(r matrix.Requirement) bool { return r.Client == c.Name }); i >= 0 {
			c.Promised = promised[i].Versions
		}
		c.Bounds = bounds(set.Client(c.Name), c.Compatible, causes, release)
		row.Clients = append(row.Clients, c)
	}
	row.Sort()
	return row, nil
}

// checksums covers the files that were checked and those that could have been.
// It leaves out binaries and images, which would have to be downloaded for nothing.
func checksums(release *releases.Release, report *result.Report) ([]record.File, error) {
	checked := map[string]bool{}
	for _, file := range report.Files.Checked {
		// An archive counts as checked if something in it was.
		for file = filepath.ToSlash(file); !checked[file]; file = path.Dir(file) {
			checked[file] = true
		}
	}
	sums := map[string]string{} // of two entries with one name in an archive, the last counts
	for _, file := range release.Files {
		if !isSourceFile(file.Name) && !checked[filepath.ToSlash(file.Path)] {
			continue
		}
		data, err := file.Read()
		if err != nil {
			return nil, err
		}
		sums[strings.ToValidUTF8(file.Name, "\ufffd")] = fmt.Sprintf("%x", sha256.Sum256(data))
	}
	var files []record.File
	for name, sum := range sums {
		files = append(files, record.File{Name: name, SHA256: sum})
	}
	return files, nil
}

func isProjectFile(name string) bool {
	return name == record.FileName || name == "compatctl.yaml" || name == "compatctl.yml"
}

func isSourceFile(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".tpl", ".template"}, strings.ToLower(path.Ext(name)))
}

// mostBounds keeps the row of a badly broken release short.
const mostBounds = 8

// bounds returns the first finding of each cause that rules out a release next to the compatible ones,
// or, if none is compatible, of each cause that rules out any.
func bounds(client *matrix.Client, compatible matrix.Set, findings []result.Finding, release *releases.Release) []record.Bound {
	border := engine.Border(client, compatible)
	var found []record.Bound
	seen := map[[2]string]bool{}
	for _, f := range findings {
		cause := [2]string{f.Rule, f.Affects}
		if !f.Certain || f.Client != "" && f.Client != client.Name() || seen[cause] || len(found) == mostBounds {
			continue
		}
		seen[cause] = true
		excludes, err := matrix.ParseSet(f.Affects)
		if err != nil { // a defect
			excludes = matrix.All()
		}
		if compatible.IsEmpty() && (f.Severity == result.Error || client.IsServer()) || slices.ContainsFunc(border, excludes.Contains) {
			message := strings.TrimPrefix(strings.TrimPrefix(f.Message, f.Client+" "), f.Affects+" ")
			found = append(found, record.Bound{
				Excludes: excludes, Rule: f.Rule, File: relative(f.File+"/", release), Line: f.Line,
				Message: strings.Join(strings.Fields(strings.ReplaceAll(message, filepath.Clean(release.Source)+string(filepath.Separator), "")), " "),
			})
		}
	}
	return found
}

// relative returns a path without the place where the release lies.
func relative(file string, release *releases.Release) string {
	first := release.Files[0]
	root := strings.TrimSuffix(filepath.ToSlash(first.Path), first.Name)
	if name, inside := strings.CutPrefix(filepath.ToSlash(file), root); inside && name != "./" {
		return strings.TrimSuffix(name, "/")
	}
	return ""
}
