package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/releases"
)

// sourceFlags say how sources are opened.
type sourceFlags struct {
	offline   bool
	plainHTTP bool

	opened *releases.Opener
}

func (f *sourceFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.offline, "offline", false, "touch no network: use only local files and the cache")
	cmd.Flags().BoolVar(&f.plainHTTP, "plain-http", false, "allow HTTP for Helm repositories and registries that are not on loopback")
}

// opener returns the same Opener each time, so that a run reads no index twice.
func (f *sourceFlags) opener(cmd *cobra.Command) *releases.Opener {
	if f.opened == nil {
		f.opened = (&releases.Opener{Stdin: cmd.InOrStdin(), Offline: f.offline, PlainHTTP: f.plainHTTP, Progress: cmd.ErrOrStderr()}).Session()
	}
	return f.opened
}

func (f *sourceFlags) openAll(cmd *cobra.Command, sources []string) ([]*releases.Release, error) {
	return openAll(cmd.Context(), f.opener(cmd), sources)
}

func openAll(ctx context.Context, opener *releases.Opener, sources []string) ([]*releases.Release, error) {
	opened := make([]*releases.Release, len(sources))
	for i, source := range sources {
		var err error
		if opened[i], err = opener.Open(ctx, source); err != nil {
			return nil, err
		}
	}
	return opened, nil
}
