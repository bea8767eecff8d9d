package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/project/history"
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
			request, err := flags.open(cmd, args)
			if err != nil {
				return err
			}
			report, err := engine.Evaluate(cmd.Context(), request)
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

// open returns the request that gates one release. args holds its path, or nothing for the policy's artifacts.
func (f *gateFlags) open(cmd *cobra.Command, args []string) (engine.Request, error) {
	if slices.Contains(args, "") { // an unset shell variable, not a wish for the default
		return engine.Request{}, errors.New("the path is empty")
	}
	request, err := f.request(cmd)
	if err != nil {
		return request, err
	}
	finder, err := f.finder(cmd, request)
	if err != nil {
		return request, err
	}
	path := append(args, "")[0]
	if path == "" {
		if path, err = artifactsOf(cmd, request.Policy); err != nil {
			return request, err
		}
	}
	release, err := request.Opener.Open(cmd.Context(), path)
	if err != nil {
		return request, err
	}
	request.Sources = []*releases.Release{release}
	request.Gate = true
	if finder.Source == "" && request.Policy.Repository() == "" {
		return request, nil
	}
	subject, err := history.Identify(cmd.Context(), request)
	if err != nil {
		return request, err
	}
	previous, err := finder.Find(cmd.Context(), subject)
	previous.AddTo(&request)
	return request, err
}

func (f *gateFlags) finder(cmd *cobra.Command, request engine.Request) (history.Finder, error) {
	wanted, err := versionFlag(cmd, "previous-release")
	switch {
	case err != nil:
	case cmd.Flags().Changed("previous") && f.previous == "":
		err = errors.New("the previous release: the path is empty")
	case !wanted.IsZero() && f.previous == "" && request.Policy.Repository() == "":
		err = errors.New("--previous-release needs --previous, which says where its files are")
	}
	return history.Finder{Opener: request.Opener, Policy: request.Policy, Source: f.previous, Wanted: wanted, Options: history.Flags}, err
}
