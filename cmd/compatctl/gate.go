package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/compat"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/releases"
)

func newGateCommand() *cobra.Command {
	var flags gateFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "gate [PATH]",
		Short: "Decide whether a release may be published",
		Long: `Decide whether a release may be published: scan it, check that it is whole, and compare it
with the previous release. Without PATH and --previous, it takes "artifacts" and "repository"
from compatctl.yaml.

For each client, the versions that must work come from the first of these:
  1. --client
  2. "supports" in compatctl.yaml
  3. the previous release: a patch release must keep every version that could take it,
     and a minor or major release gets a warning for each cause that drops some
  4. for a Cluster API provider, the clusterctl versions made for its contract`,
		Example: `  compatctl gate --release v0.4.2
  compatctl gate v0.3.7 --previous v0.3.6
  compatctl gate out/ --release v0.4.2 --previous last.tgz --previous-release v0.4.1
  compatctl gate out/ --release v0.5.0 --client 'clusterctl@>=1.8'`,
		Args: takes(0, 1, "the path of one release"),
		RunE: func(cmd *cobra.Command, args []string) error {
			release, options, err := flags.open(cmd, args)
			if err != nil {
				return err
			}
			report, err := compat.Gate(cmd.Context(), release, options)
			if err != nil {
				return err
			}
			return output.finish(cmd.OutOrStdout(), report)
		},
	}
	flags.register(cmd)
	output.register(cmd)
	return cmd
}

// gateFlags are the flags of every command that looks at a release and the one before it.
type gateFlags struct {
	judgeFlags

	previous string
}

func (f *gateFlags) register(cmd *cobra.Command) {
	f.judgeFlags.register(cmd)
	cmd.Flags().StringVar(&f.previous, "previous", "", "the `SOURCE` of the previous release: a folder, an archive, or github:OWNER/REPO[@TAG]")
	cmd.Flags().String("previous-release", "", "the `VERSION` of the previous release (default: its folder's name)")
}

// open opens a release and the one before it. args holds its path, or nothing for the policy's artifacts.
func (f *gateFlags) open(cmd *cobra.Command, args []string) (release *releases.Release, options compat.GateOptions, err error) {
	if slices.Contains(args, "") { // an unset shell variable, not a wish for the default
		return nil, options, errors.New("the path is empty")
	}
	if options.Options, err = f.options(cmd); err != nil {
		return nil, options, err
	}
	if options.PreviousRelease, err = versionFlag(cmd, "previous-release"); err != nil {
		return nil, options, err
	}
	path := append(args, "")[0]
	if path == "" {
		if path, err = artifactsOf(cmd, options.Policy); err != nil {
			return nil, options, err
		}
	}
	opener := f.opener(cmd)
	if release, err = opener.Open(cmd.Context(), path); err != nil {
		return nil, options, err
	}
	current := cmp.Or(options.Release, helm.ChartVersion(cmd.Context(), opener, release), release.Version)
	switch {
	case cmd.Flags().Changed("previous"):
		if options.Previous, err = history.Previous(cmd.Context(), opener, f.previous, current, options.PreviousRelease, options.Policy); err != nil {
			err = fmt.Errorf("the previous release: %w", err)
		}
	case options.Policy.Repository() != "":
		options.Previous, options.NoPrevious, err = previousInRepository(cmd.Context(), opener, options.Policy, current, options.PreviousRelease)
	case !options.PreviousRelease.IsZero():
		err = errors.New("--previous-release needs --previous, which says where its files are")
	}
	return release, options, err
}

// gateRequest returns what compat.Gate asks the engine, for commands that need more of the run than its report.
func gateRequest(release *releases.Release, o compat.GateOptions) engine.Request {
	return engine.Request{
		Sources: []*releases.Release{release}, Version: o.Release, Clients: o.Clients, Values: subst.Values(o.Values), CRDs: o.CRDs, Policy: o.Policy,
		Gate: true, Previous: o.Previous, PreviousVersion: o.PreviousRelease, NoPrevious: o.NoPrevious,
	}
}
