package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/limits"
)

// chartFlags give a chart its values, together with --set.
type chartFlags struct {
	files   []string
	sets    chartvalues.Flags
	explore bool
}

func (f *chartFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVarP(&f.files, "values", "f", nil, "a `FILE` with values for a chart, as in Helm; repeats")
	flags.StringArrayVar(&f.sets.SetString, "set-string", nil, "a chart's value as a string, as `KEY=VALUE`; repeats")
	flags.StringArrayVar(&f.sets.SetJSON, "set-json", nil, "a chart's value in JSON, as `KEY=JSON`; repeats")
	flags.StringArrayVar(&f.sets.SetFile, "set-file", nil, "a chart's value from a file, as `KEY=PATH`; repeats")
	flags.StringArrayVar(&f.sets.SetLiteral, "set-literal", nil, "a chart's value without escapes, as `KEY=VALUE`; repeats")
}

func (f *chartFlags) registerExplore(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.explore, "explore", false, "also render each chart with its switches turned, one at a time")
}

// setting returns the values. --set also names variables, whose values follow no grammar, so a fault in
// Helm's grammar counts only once there is a chart.
func (f *chartFlags) setting(set setFlag) (helm.UserValues, error) {
	flags := f.sets
	flags.ReadFile = limits.ReadFile
	for _, path := range f.files {
		data, err := limits.ReadFile(path)
		if err != nil {
			return helm.UserValues{}, fmt.Errorf("--values: %w", err)
		}
		flags.Files = append(flags.Files, chartvalues.File{Path: path, Data: data})
	}
	given := len(flags.Files) + len(flags.SetString) + len(flags.SetJSON) + len(flags.SetFile) + len(flags.SetLiteral)
	user := helm.UserValues{Explore: f.explore, OnlyForCharts: f.explore || given > 0}
	if _, _, err := flags.Merge(); err != nil {
		return user, err
	}
	flags.Set = set
	user.Values, user.AllDocuments, user.Err = flags.Merge()
	return user, nil
}
