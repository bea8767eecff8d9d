package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/compatctl/compatctl/internal/install"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/install/process"
)

type checkFlags struct {
	sourceFlags

	output    outputFlags
	policy    policyFlags
	clients   clientFlag
	init      *pflag.FlagSet // the flags of clusterctl init
	crds      []string
	noCluster bool
}

func newCheckCommand() *cobra.Command {
	flags := checkFlags{init: clusterctl.InitFlags()}
	cmd := &cobra.Command{
		Use:   "check [clusterctl init flags | -- COMMAND...]",
		Short: "Decide whether an install may go ahead, and then run it",
		Long: `Decide whether an install may go ahead, with the installed client and the live cluster.

After --, give the command that you already run. It runs unchanged if the answer is yes, and
its exit status is then compatctl's. The report goes to standard error, unless -o is given.
Without --, the flags are those of clusterctl init, and nothing is run.

The cluster is only read. --no-cluster skips it; --offline skips the cluster and all downloads.`,
		Example: `  compatctl check -- clusterctl init --infrastructure aws
  compatctl check -i aws:v2.11.1 --client clusterctl@v1.10.10 --no-cluster
  compatctl check -- clusterctl upgrade apply --contract v1beta2
  compatctl check -- helm upgrade --install web example/heron --version 1.4.1
  compatctl check -- kubectl apply -f manifests/`,
		RunE: flags.run,
	}
	flags.register(cmd)
	flags.output.register(cmd)
	flags.clients.register(cmd, "a client's version as `NAME@VERSION`, instead of asking the program or the cluster; repeats")
	cmd.Flags().BoolVar(&flags.noCluster, "no-cluster", false, "do not read the cluster")
	cmd.Flags().StringArrayVar(&flags.crds, "crds", nil, "a `PATH` with more CRDs to check custom resources against; repeats")
	flags.policy.register(cmd)
	flags.init.VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Usage == "" })
	cmd.Flags().AddFlagSet(flags.init)
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, args []string) error {
	command, err := f.command(cmd, args)
	if err != nil {
		return usageError(cmd, err)
	}
	request := install.Request{Command: command, Opener: f.opener(cmd), NoCluster: f.noCluster}
	if request.Policy, err = f.policy.load(cmd); err != nil {
		return err
	}
	if request.Clients, err = f.clients.resolved(cmd.Context(), request.Policy.Matrix()); err != nil {
		return err
	}
	if slices.Contains(f.crds, "-") {
		return errors.New("--crds: standard input belongs to the command; name a file")
	}
	if request.CRDs, err = f.openAll(cmd, f.crds); err != nil {
		return fmt.Errorf("--crds: %w", err)
	}
	outcome, err := install.Check(cmd.Context(), request)
	if err != nil {
		return err
	}
	runs := len(args) > 0
	out := cmd.OutOrStdout()
	if runs && !cmd.Flags().Changed("output") {
		out = cmd.ErrOrStderr()
	}
	err = f.output.finish(out, outcome.Report)
	if !runs {
		return err
	}
	if err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "compatctl: %s was not run\n", command[0])
		return err
	}
	status, err := process.HandOver(command, outcome.Stdin)
	if err == nil && status != 0 {
		err = exitError{status: status}
	}
	return err
}

// command returns the command line that is to be checked.
func (f *checkFlags) command(cmd *cobra.Command, args []string) ([]string, error) {
	var given []string
	f.init.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			given = append(given, clusterctl.Arguments(flag)...)
		}
	})
	dash := cmd.ArgsLenAtDash()
	switch {
	case dash < 0 && len(args) == 0:
		return append([]string{"clusterctl", "init"}, given...), nil
	case dash != 0 || len(args) == 0:
		return nil, errors.New("a command to check goes after --, as in: compatctl check -- clusterctl init")
	case len(given) > 0:
		return nil, fmt.Errorf("%s before -- would not reach the command; put it after", given[0])
	}
	return args, nil
}
