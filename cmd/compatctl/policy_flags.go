package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/matrix"
)

const policyName = "compatctl.yaml"

var policyNames = []string{policyName, "compatctl.yml"}

// policyFlags find and load the project's compatctl.yaml.
type policyFlags struct {
	policyPath string
}

func (f *policyFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.policyPath, "policy", "", "the policy `FILE` (default: the nearest "+policyName+", from this folder up to the repository's root)")
}

// load returns nil if the project has no policy file. The methods of a Policy accept that.
func (f *policyFlags) load(cmd *cobra.Command) (*matrix.Policy, error) {
	path := f.policyPath
	if !cmd.Flags().Changed("policy") {
		path = findPolicy()
		if path == "" {
			return nil, nil
		}
	} else if path == "" {
		return nil, errors.New("--policy: the path is empty")
	}
	data, err := limits.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return matrix.ParsePolicy(path, data)
}

// findPolicy returns the relative path of the nearest policy file, or "". It does not leave a Git repository,
// since a file above it belongs to another project.
func findPolicy() string {
	for folder := "."; ; folder = filepath.Join(folder, "..") {
		for _, name := range policyNames {
			if path := filepath.Join(folder, name); exists(path) {
				return path
			}
		}
		here, err := os.Stat(folder)
		above, errAbove := os.Stat(filepath.Join(folder, ".."))
		if err != nil || errAbove != nil || os.SameFile(here, above) || exists(filepath.Join(folder, ".git")) {
			return ""
		}
	}
}

// exists is also true for a broken link, so that reading it gives an error instead of being skipped.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// artifactsOf returns the source that a command takes when it is given none.
func artifactsOf(cmd *cobra.Command, policy *matrix.Policy) (string, error) {
	if policy.Artifacts() == "" {
		return "", usageError(cmd, fmt.Errorf("%s takes the path of one release, unless `artifacts` in %s names it", subcommand(cmd), policyName))
	}
	if _, err := os.Stat(policy.Artifacts()); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: `artifacts` names %s, which does not exist; build the release first", policy.Path(), policy.Artifacts())
	}
	return policy.Artifacts(), nil
}
