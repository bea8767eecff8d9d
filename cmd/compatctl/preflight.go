package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/network"
	"github.com/compatctl/compatctl/releases"
)

func newPreflightCommand() *cobra.Command {
	var flags preflightFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "preflight SPEC [--aws PATH...]",
		Short: "Refuse a cluster whose network cannot work",
		Long: `Refuse a cluster whose network cannot work: addresses that collide, and workers with no route out.

SPEC is a kops Cluster, with or without its InstanceGroups, an eksctl ClusterConfig, or the output of
"pulumi preview --json" or "pulumi stack export"; - is standard input.

--aws takes files or folders with the JSON of aws ec2 describe-vpcs, describe-subnets,
describe-route-tables, describe-nat-gateways and describe-vpc-endpoints. compatctl calls no cloud.
If data is missing, it prints the commands that fetch it, and exits with 2.`,
		Example: `  compatctl preflight cluster.yaml --aws aws/
  compatctl preflight cluster.yaml --aws vpcs.json subnets.json --client kops@1.27.0
  pulumi preview --json --show-sames | compatctl preflight - --aws aws/
  compatctl preflight eksctl.yaml --spec-only`,
		Args: takes(1, -1, "the path of one spec"),
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := flags.request(cmd, args[0], args[1:])
			if err != nil {
				return err
			}
			report, err := network.Preflight(cmd.Context(), request)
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

type preflightFlags struct {
	aws      []string
	specOnly bool
	clients  clientFlag
	policy   policyFlags
}

func (f *preflightFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.aws, "aws", nil, "a `PATH`, or several: files or folders with the JSON of aws ec2 describe-…")
	cmd.Flags().BoolVar(&f.specOnly, "spec-only", false, "list what needs missing data as not checked, instead of exiting with 2")
	cmd.Flags().Bool("offline", false, "has no effect: preflight never touches the network")
	f.clients.register(cmd, "the kops that will build the cluster, as `kops@VERSION` or kops@RANGE (default: the newest)")
	f.policy.register(cmd)
}

// request takes the arguments after the spec as more paths for --aws, which is how a shell passes aws/*.json.
func (f *preflightFlags) request(cmd *cobra.Command, spec string, more []string) (request network.Request, err error) {
	if len(more) > 0 && len(f.aws) == 0 {
		return request, usageError(cmd, errors.New("preflight takes one spec; data from aws goes after --aws"))
	}
	request.SpecOnly = f.specOnly
	if request.Clients, err = f.clients.requirements(); err != nil {
		return request, err
	}
	if request.Policy, err = f.policy.load(cmd); err != nil {
		return request, err
	}
	opener := &releases.Opener{Stdin: cmd.InOrStdin(), Offline: true}
	if request.Spec, err = opener.Open(cmd.Context(), spec); err != nil {
		return request, err
	}
	for _, path := range append(f.aws, more...) {
		source, err := opener.Open(cmd.Context(), path)
		if err != nil {
			return request, fmt.Errorf("--aws: %w", err)
		}
		request.AWS = append(request.AWS, source)
	}
	return request, nil
}
