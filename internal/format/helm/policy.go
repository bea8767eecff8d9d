package helm

import (
	"context"
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/chartfiles"
	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
)

// withPolicy lays the user's values over those that the policy file gives a chart. A real install has only its own.
func (u UserValues) withPolicy(ctx context.Context, load *artifact.Load, chart string) (UserValues, error) {
	if u.Complete || u.Incomplete || u.SkipsPolicy {
		return u, nil
	}
	var flags chartvalues.Flags
	for _, entry := range load.Policy.Charts() {
		if entry.Name != "" && entry.Name != chart {
			continue
		}
		files, err := ReadValuesFiles(ctx, load.Open, entry.Values)
		if err != nil {
			return u, fmt.Errorf("%s: %w", load.Policy.Path(), err)
		}
		flags.Files = append(flags.Files, files...)
		flags.Set = append(flags.Set, entry.Set...)
		u.Explore = u.Explore || entry.Explore
	}
	values, all, err := flags.Merge()
	if err != nil {
		return u, fmt.Errorf("%s: %w", load.Policy.Path(), err)
	}
	if all != nil || u.AllDocuments != nil {
		u.AllDocuments = chartvalues.Merge(orElse(all, values), orElse(u.AllDocuments, u.Values))
	}
	u.Values = chartvalues.Merge(values, u.Values)
	return u, nil
}

func orElse(values, fallback map[string]any) map[string]any {
	if values == nil {
		return fallback
	}
	return values
}

// ReadValuesFiles reads files as sources are read, so that the Action follows no link out of the repository.
func ReadValuesFiles(ctx context.Context, open chartfiles.Open, paths []string) ([]chartvalues.File, error) {
	var files []chartvalues.File
	for _, path := range paths {
		source, err := open(ctx, path)
		if err != nil {
			return nil, err
		}
		if !source.Single {
			return nil, fmt.Errorf("%s: not a file of values", path)
		}
		data, err := source.Files[0].Read()
		if err != nil {
			return nil, err
		}
		files = append(files, chartvalues.File{Path: path, Data: data})
	}
	return files, nil
}
