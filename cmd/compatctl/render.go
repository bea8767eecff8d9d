package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

func newRenderCommand() *cobra.Command {
	var clients clientFlag
	var set setFlag
	var chart chartFlags
	var policyFile policyFlags
	cmd := &cobra.Command{
		Use:   "render FILE|CHART|FOLDER",
		Short: "Print exactly what one client version makes of a file",
		Long: `Print exactly what one client version makes of a file's ${...}, or exit 1 where it would fail.
For a chart, print what helm template prints; --client kubernetes@VERSION names the server.
For a folder with a kustomization, print what kustomize build prints.

The output holds the values given with --set. FILE may be - for standard input.`,
		Example: `  compatctl render core-components.yaml --client clusterctl@v0.3.6
  compatctl render cluster-template.yaml --set CLUSTER_NAME=demo
  compatctl render config/default --client kubectl@1.25
  compatctl render ./chart -f prod.yaml --client helm@v3.9.0 --client kubernetes@1.29`,
		Args: takes(1, 1, "one file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			policy, err := policyFile.load(cmd)
			if err != nil {
				return err
			}
			opener := &releases.Opener{Stdin: cmd.InOrStdin()}
			source, err := opener.Open(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if kustomize.IsKustomization(source) {
				return renderKustomization(cmd, opener, source, clients, policy)
			}
			if helm.IsChart(source) {
				return renderChart(cmd, engine.Request{Sources: []*releases.Release{source}, Policy: policy, Opener: opener}, clients, &chart, set)
			}
			client, version, err := renderer(cmd.Context(), policy.Matrix(), clients)
			if err != nil {
				return err
			}
			values, err := set.values()
			if err != nil {
				return err
			}
			if !source.Single {
				return fmt.Errorf("%s: render takes one file, not a folder or an archive", args[0])
			}
			text, err := manifest.Render(source.Files[0], client, version, subst.Values(values))
			if _, refused := errors.AsType[manifest.RefusalError](err); refused {
				return exitError{exitIncompatible, err}
			}
			if err == nil {
				_, err = cmd.OutOrStdout().Write(text)
			}
			return err
		},
	}
	clients.register(cmd, "the version to imitate, as `NAME@VERSION` (default: the newest clusterctl, Helm or kustomize)")
	set.register(cmd)
	chart.register(cmd)
	policyFile.register(cmd)
	return cmd
}

func renderer(ctx context.Context, known *matrix.Matrix, clients clientFlag) (*matrix.Client, matrix.Version, error) {
	requirements, err := clients.resolved(ctx, known)
	if err != nil {
		return nil, matrix.Version{}, err
	}
	if len(requirements) > 1 || len(requirements) == 1 && requirements[0].Exact.IsZero() {
		return nil, matrix.Version{}, errors.New("--client: render takes one version, not several or a range")
	}
	requirement := append(requirements, matrix.Requirement{Client: capi.Clusterctl})[0]
	client, err := known.Client(requirement.Client)
	switch {
	case err != nil:
		return nil, matrix.Version{}, err
	case !artifact.Expands(client) && client.Name() != manifest.Kubectl:
		return nil, matrix.Version{}, fmt.Errorf("--client: render cannot imitate %s, only kubectl and clients that expand ${...}", client.Name())
	case requirement.Exact.IsZero():
		return client, client.Newest(), nil
	}
	return client, requirement.Exact, nil
}
