package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/project/gate"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/matrix"
)

func newGateCommand() *cobra.Command {
	var flags gateFlags
	var output outputFlags
	var changed bool
	cmd := &cobra.Command{
		Use:   "gate [PATH]",
		Short: "Decide whether a release may be published",
		Long: `Decide whether a release may be published: scan it, check that it is whole, and compare it
with the previous release. Without PATH and --previous, it takes "artifacts" and "repository"
from compatctl.yaml.

Without any path, or in a folder with several charts or kustomizations, it gates each unit by itself:
against its own previous release, which by default is its last Git tag, and with its nearest compatctl.yaml.

For each client, the versions that must work come from the first of these:
  1. --client
  2. "supports" in compatctl.yaml
  3. the previous release: a patch release must keep every version that could take it,
     and a minor or major release gets a warning for each cause that drops some
  4. for a Cluster API provider, the clusterctl versions made for its contract`,
		Example: `  compatctl gate
  compatctl gate charts --previous git:origin/main --changed
  compatctl gate charts/wren --previous oci://ghcr.io/example/charts/wren
  compatctl gate v0.3.7 --previous v0.3.6
  compatctl gate out/ --release v0.4.2 --previous last.tgz --previous-release v0.4.1
  compatctl gate out/ --release v0.5.0 --client 'clusterctl@>=1.8'`,
		Args: takes(0, 1, "the path of one release"),
		RunE: func(cmd *cobra.Command, args []string) error {
			g, err := flags.gate(cmd, args)
			if err != nil {
				return err
			}
			g.Changed = changed
			outcome, err := g.Run(cmd.Context())
			if errors.Is(err, gate.ErrNoUnits) && g.Path == "" {
				return fmt.Errorf("%w\n%w", err, pathMissing(cmd))
			}
			if err != nil {
				return err
			}
			return output.finish(cmd.OutOrStdout(), outcome.Report)
		},
	}
	flags.register(cmd)
	output.register(cmd)
	cmd.Flags().BoolVar(&changed, "changed", false, "gate only the units that differ from the previous source, and those that depend on them")
	return cmd
}

// gateFlags are the flags of every command that looks at a release and the one before it.
type gateFlags struct {
	judgeFlags

	previous string
}

func (f *gateFlags) register(cmd *cobra.Command) {
	f.judgeFlags.register(cmd)
	cmd.Flags().StringVar(&f.previous, "previous", "", "the `SOURCE` of the previous release: a folder, an archive, git:[REF], "+
		"github:OWNER/REPO[@TAG], oci://HOST/PATH[:VERSION], helm:URL/CHART[@VERSION], or none")
	cmd.Flags().String("previous-release", "", "the `VERSION` of the previous release (default: its folder's name)")
}

// gate returns the gate that the flags ask for. args holds its path, or nothing for the policy's artifacts or all units.
func (f *gateFlags) gate(cmd *cobra.Command, args []string) (gate.Gate, error) {
	g := gate.Gate{
		Path: append(args, "")[0], Opener: f.opener(cmd), Exclude: f.exclude, UnitGuesses: []string{sourcename.Git}, Progress: progressOn(cmd),
		Request: oncePerPolicy(func(policy *matrix.Policy) (engine.Request, error) { return f.request(cmd, policy) }),
		Finder:  history.Finder{Source: f.previous, Options: history.Flags},
	}
	switch {
	case slices.Contains(args, ""): // an unset shell variable, not a wish for the default
		return g, errors.New("the path is empty")
	case cmd.Flags().Changed("previous") && f.previous == "":
		return g, errors.New("the previous release: the path is empty")
	case f.previous == history.None && exists(f.previous):
		g.Finder.Source = "./" + f.previous
	}
	policy, err := f.policy.locate(cmd, &g)
	if err != nil {
		return g, err
	}
	g.Finder.Wanted, err = versionFlag(cmd, "previous-release")
	if err == nil && !g.Finder.Wanted.IsZero() && f.previous == "" && policy.Repository() == "" {
		err = errors.New("--previous-release needs --previous, which says where its files are")
	}
	return g, err
}

// locate gives a gate its policies, and if it has no path, the policy's artifacts. It returns the policy for the path.
func (f *policyFlags) locate(cmd *cobra.Command, g *gate.Gate) (*matrix.Policy, error) {
	g.Policy = f.nearest(cmd)
	policy, err := g.Policy(g.Path)
	if err == nil && g.Path == "" && policy.Artifacts() != "" {
		g.Policy = func(string) (*matrix.Policy, error) { return policy, nil }
		g.Path, err = artifactsOf(cmd, policy)
	}
	return policy, err
}

// oncePerPolicy keeps the units of a repository from reading the flags' files, and asking installed clients, again and again.
func oncePerPolicy(request func(*matrix.Policy) (engine.Request, error)) func(*matrix.Policy) (engine.Request, error) {
	var mu sync.Mutex
	made := map[*matrix.Policy]engine.Request{}
	return func(policy *matrix.Policy) (engine.Request, error) {
		mu.Lock()
		defer mu.Unlock()
		if known, found := made[policy]; found {
			return known, nil
		}
		fresh, err := request(policy)
		if err == nil {
			made[policy] = fresh
		}
		return fresh, err
	}
}

// progressOn returns a function that keeps a status line on standard error, or nil if that is no terminal.
func progressOn(cmd *cobra.Command) func(done, total int, path string) {
	w := cmd.ErrOrStderr()
	if !isTerminal(w) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return func(done, total int, path string) {
		fmt.Fprint(w, "\r\x1b[K")
		if done < total {
			fmt.Fprintf(w, "[%d/%d] %s", done, total, report.Printable(phrase.Shorten(path, 60)))
		}
	}
}
