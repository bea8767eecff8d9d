package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

const policyName = "compatctl.yaml"

var policyNames = []string{policyName, "compatctl.yml"}

// policyFlags find and load the project's compatctl.yaml.
type policyFlags struct {
	policyPath string
	stayInside bool // see releases.Opener
}

func (f *policyFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.policyPath, "policy", "", "the policy `FILE` (default: the nearest "+policyName+", from this folder up to the repository's root)")
}

// load returns nil if the project has no policy file. The methods of a Policy accept that.
func (f *policyFlags) load(cmd *cobra.Command) (*matrix.Policy, error) {
	path := f.policyPath
	if !cmd.Flags().Changed("policy") {
		var err error
		path, err = findPolicy(cmd)
		if path == "" || err != nil {
			return nil, err
		}
	} else if path == "" {
		return nil, errors.New("--policy: the path is empty")
	}
	data, isOutside, err := f.read(cmd, path)
	if err != nil {
		return nil, err
	}
	policy, err := matrix.ParsePolicy(path, data)
	if err != nil && isOutside {
		return nil, fmt.Errorf("%s: not a valid policy; it is a link out of the repository, so nothing is quoted: give its real path with --policy for the details", path)
	}
	return policy, err
}

// read returns a policy file, and whether a link leads to it from outside the repository.
func (f *policyFlags) read(cmd *cobra.Command, path string) (data []byte, isOutside bool, err error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || sourcename.IsArchive(path) {
		data, err = limits.ReadFile(path) // a pipe that --policy names, or an error
		return data, false, err
	}
	opened, err := (&releases.Opener{Offline: true, StayInside: f.stayInside}).Open(cmd.Context(), path)
	if err != nil {
		return nil, false, err
	}
	data, err = opened.Files[0].Read()
	return data, len(opened.Outside) > 0, err
}

// policyIn returns the policy file of a folder, or "". It warns of a second one, which is not read.
func policyIn(cmd *cobra.Command, folder string) (string, error) {
	found := ""
	for _, name := range policyNames {
		switch path := filepath.Join(folder, name); {
		case !exists(path):
		case found == "":
			found = path
		default:
			fmt.Fprintf(cmd.ErrOrStderr(), "compatctl: warning: %s is ignored, since %s is beside it; merge the two\n", path, found)
		}
	}
	// Opening a FIFO would wait for a writer for ever.
	if info, err := os.Stat(found); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s: not a regular file", found)
	}
	return found, nil
}

// findPolicy returns the relative path of the nearest policy file, or "". It does not leave a Git repository,
// since a file above it belongs to another project.
func findPolicy(cmd *cobra.Command) (string, error) {
	for folder := "."; ; folder = filepath.Join(folder, "..") {
		if path, err := policyIn(cmd, folder); path != "" || err != nil {
			return path, err
		}
		here, err := os.Stat(folder)
		above, errAbove := os.Stat(filepath.Join(folder, ".."))
		if err != nil || errAbove != nil || os.SameFile(here, above) || exists(filepath.Join(folder, ".git")) {
			return "", nil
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
