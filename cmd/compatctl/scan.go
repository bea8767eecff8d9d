package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/project/gate"
	"github.com/compatctl/compatctl/internal/project/layout"
	"github.com/compatctl/compatctl/matrix"
)

func newScanCommand() *cobra.Command {
	var flags judgeFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "scan PATH...",
		Short: "Say what files need, and which client versions can take them",
		Long: `Say what files need, and which client versions can take them.

A PATH is a file, a folder, an archive, - for standard input, or one of github:OWNER/REPO@TAG,
git:REF[:PATH], oci://HOST/PATH[:VERSION] and helm:URL/CHART[@VERSION].
Only the files given are judged. cluster: or cluster:CONTEXT stands for what is installed in a cluster.
Without --client, scan reports the minimum version and the lines that force it, and fails only
if no version can take the files. More than 32 charts are judged each by itself.`,
		Example: `  compatctl scan out/
  compatctl scan infrastructure-components.yaml --client clusterctl@v0.3.6
  compatctl scan out/ --client 'clusterctl@>=1.6 <1.12' -o json
  kustomize build config/default | compatctl scan - --client kubectl@1.34
  compatctl scan cluster: --client kubernetes@1.34`,
		Args: takes(1, -1, "at least one path"),
		RunE: func(cmd *cobra.Command, paths []string) error {
			policy, err := flags.policy.load(cmd)
			if err != nil {
				return err
			}
			request, err := flags.request(cmd, policy)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(paths, isCluster) {
				return scanCluster(cmd, paths, request, &output)
			}
			filtered := *request.Opener
			filtered.Filter, err = layout.NewExcludes(flags.exclude, paths, func(string) *matrix.Policy { return policy })
			if err != nil {
				return err
			}
			request.Sources, err = openAll(cmd.Context(), &filtered, paths)
			if err != nil {
				return err
			}
			report, err := gate.Scan(cmd.Context(), request, progressOn(cmd))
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
