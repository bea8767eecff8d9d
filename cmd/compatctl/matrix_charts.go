package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/project/layout"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
)

// recordJob is the sources that go into one record.
type recordJob struct {
	path    string
	sources []string
	policy  *matrix.Policy
}

// jobs gives each chart of a repository its own record. All other sources go into the one that --record names.
func (f *surveyFlags) jobs(cmd *cobra.Command, sources []string) ([]recordJob, error) {
	policies := f.policy.nearest(cmd)
	policy, err := policies(".")
	shared := []recordJob{{f.path, sources, policy}}
	if err != nil || cmd.Flags().Changed("record") || len(sources) == 0 && (policy.Repository() != "" || policy.Artifacts() != "") {
		return shared, err
	}
	if len(sources) == 0 {
		sources = []string{"."}
	}
	var charts []*layout.Unit
	for _, source := range sources {
		found := f.chartsIn(cmd, source, policies)
		if len(found) == 0 {
			return shared, nil
		}
		charts = append(charts, found...)
	}
	var jobs []recordJob
	for _, chart := range charts {
		job := recordJob{path: filepath.Join(chart.Path, record.FileName), sources: []string{chart.Path}}
		if job.policy, err = policies(chart.Path); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(charts, func(other *layout.Unit) bool { return other != chart && other.Name == chart.Name }) {
			return shared, nil // they are releases of one chart
		}
		if !exists(job.path) && f.keepsRecordHere(cmd, chart, len(charts), policies) {
			job.path = f.path
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// chartsIn returns the charts of a folder that is neither a history nor one release of something else.
func (f *surveyFlags) chartsIn(cmd *cobra.Command, folder string, policies func(string) (*matrix.Policy, error)) []*layout.Unit {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() || !sourcename.FolderVersion(folder).IsZero() {
		return nil
	}
	opener := f.source.opener(cmd)
	if entries, err := history.List(cmd.Context(), opener, folder); err != nil || entries[0].Listed {
		return nil
	}
	excludes, _ := layout.NewExcludes(nil, nil, func(folder string) *matrix.Policy { // only a flag's pattern can be wrong
		policy, _ := policies(folder) // jobs reports the fault
		return policy
	})
	found, err := layout.Find(cmd.Context(), opener, folder, excludes)
	if err != nil || len(found.Units) > 1 && !found.HoldsSeveral() {
		return nil // opening it as one release says what is wrong
	}
	return slices.DeleteFunc(found.Units, func(u *layout.Unit) bool { return !u.About.OwnVersion })
}

// keepsRecordHere reports whether a chart's record is the one in the current folder: it has been so far, or the project
// has no other chart.
func (f *surveyFlags) keepsRecordHere(cmd *cobra.Command, chart *layout.Unit, named int, policies func(string) (*matrix.Policy, error)) bool {
	if exists(f.path) {
		recorded, err := record.Read(f.path)
		return err != nil || recorded.Chart == chart.Name || recorded.Chart == "" && named == 1
	}
	return named == 1 && (!filepath.IsLocal(chart.Path) || len(f.chartsIn(cmd, ".", policies)) < 2)
}

// chartOf returns the name of the chart that a record is about, or "".
func (f *surveyFlags) chartOf(cmd *cobra.Command, job recordJob) string {
	recorded, _ := record.ReadOrStart(job.path) // the caller has read it
	name := ""
	if folder := filepath.Dir(job.path); exists(filepath.Join(folder, "Chart.yaml")) {
		if charts := f.chartsIn(cmd, folder, f.policy.nearest(cmd)); len(charts) == 1 {
			name = charts[0].Name
		}
	}
	return cmp.Or(recorded.Chart, name)
}
