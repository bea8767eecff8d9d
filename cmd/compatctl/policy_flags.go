package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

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
	isGiven    bool // policyPath comes from elsewhere than the flag
}

func (f *policyFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.policyPath, "policy", "", "the policy `FILE` (default: the nearest "+policyName+", from this folder up to the repository's root)")
}

// load returns nil if the project has no policy file. The methods of a Policy accept that.
func (f *policyFlags) load(cmd *cobra.Command) (*matrix.Policy, error) {
	path := f.policyPath
	if !f.isNamed(cmd) {
		var err error
		path, err = findPolicy(cmd)
		if path == "" || err != nil {
			return nil, err
		}
	} else if path == "" {
		return nil, errors.New("--policy: the path is empty")
	}
	return f.parse(cmd, path)
}

func (f *policyFlags) isNamed(cmd *cobra.Command) bool {
	return f.isGiven || cmd.Flags().Changed("policy")
}

// nearest returns a function that gives the policy for a path: the one that was named, else the nearest from that
// path up to its repository's root, else that of the current folder. It reads each file once.
func (f *policyFlags) nearest(cmd *cobra.Command) func(path string) (*matrix.Policy, error) {
	type loaded struct {
		policy *matrix.Policy
		err    error
	}
	current := sync.OnceValues(func() (*matrix.Policy, error) { return f.load(cmd) })
	var mu sync.Mutex
	byFolder := map[string]loaded{}
	var find func(folder string) loaded
	find = func(folder string) loaded {
		found, known := byFolder[folder]
		if known {
			return found
		}
		var path string
		if !isSameFolder(folder, ".") {
			path, found.err = policyIn(cmd, folder)
		}
		switch {
		case found.err != nil:
		case path != "":
			found.policy, found.err = f.parse(cmd, path)
		case isSameFolder(folder, ".") || isTop(folder):
			found.policy, found.err = current()
		default:
			found = find(filepath.Join(folder, ".."))
		}
		byFolder[folder] = found
		return found
	}
	return func(path string) (*matrix.Policy, error) {
		if f.isNamed(cmd) || sourcename.IsRemote(path) {
			return current()
		}
		mu.Lock()
		defer mu.Unlock()
		folder := filepath.Clean(path)
		if _, known := byFolder[folder]; !known {
			if info, err := os.Stat(folder); err != nil || !info.IsDir() {
				folder = filepath.Dir(folder)
			}
		}
		found := find(folder)
		return found.policy, found.err
	}
}

func (f *policyFlags) parse(cmd *cobra.Command, path string) (*matrix.Policy, error) {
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
		if isTop(folder) {
			return "", nil
		}
	}
}

// isTop reports whether a folder is the root of a repository or of the file system, or cannot be looked at.
func isTop(folder string) bool {
	above := filepath.Join(folder, "..")
	return !exists(folder) || !exists(above) || isSameFolder(folder, above) || exists(filepath.Join(folder, ".git"))
}

func isSameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// exists is also true for a broken link, so that reading it gives an error instead of being skipped.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// artifactsOf returns the source that a command takes when it is given none.
func artifactsOf(cmd *cobra.Command, policy *matrix.Policy) (string, error) {
	if policy.Artifacts() == "" {
		return "", pathMissing(cmd)
	}
	if _, err := os.Stat(policy.Artifacts()); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: `artifacts` names %s, which does not exist; build the release first", policy.Path(), policy.Artifacts())
	}
	return policy.Artifacts(), nil
}

func pathMissing(cmd *cobra.Command) error {
	return usageError(cmd, fmt.Errorf("%s takes the path of one release, unless `artifacts` in %s names it", subcommand(cmd), policyName))
}
