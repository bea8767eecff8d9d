package main

import (
	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/releases"
)

// sourceFlags say how sources are opened.
type sourceFlags struct {
	offline bool
}

func (f *sourceFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.offline, "offline", false, "touch no network: use only local files and the cache")
}

func (f *sourceFlags) opener(cmd *cobra.Command) *releases.Opener {
	return &releases.Opener{Stdin: cmd.InOrStdin(), Offline: f.offline, Progress: cmd.ErrOrStderr()}
}

func (f *sourceFlags) openAll(cmd *cobra.Command, sources []string) ([]*releases.Release, error) {
	opener := f.opener(cmd)
	opened := make([]*releases.Release, len(sources))
	for i, source := range sources {
		var err error
		if opened[i], err = opener.Open(cmd.Context(), source); err != nil {
			return nil, err
		}
	}
	return opened, nil
}
