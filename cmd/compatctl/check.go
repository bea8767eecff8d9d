package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/install"
	"github.com/compatctl/compatctl/internal/install/process"
)

func init() { moreCommands = append(moreCommands, newCheckCommand) }

type checkFlags struct {
	sourceFlags

	output    outputFlags
	clients   clientFlag
	noCluster bool
}

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [clusterctl init flags | -- COMMAND...]",
		Short: "Decide whether an install may go ahead, and then run it",
		Long: `Decide whether an install may go ahead, with the installed client and the live cluster.

After --, give the command that you already run. It runs unchanged if the answer is yes, and
its exit status is then ours. The report goes to standard error, unless -o is given.
Without --, the flags are those of clusterctl init, and nothing is run.

The cluster is only read. --offline keeps downloads off; --no-cluster keeps the cluster out.`,
		Example: `  compatctl check -- clusterctl init --infrastructure aws
  compatctl check -- clusterctl upgrade apply --contract v1beta2
  compatctl check -- kubectl apply -f manifests/`,
		RunE: flags.run,
	}
	flags.register(cmd)
	flags.output.register(cmd)
	flags.clients.register(cmd, "a client's version as `NAME@VERSION`, instead of asking the program or the cluster; repeats")
	cmd.Flags().BoolVar(&flags.noCluster, "no-cluster", false, "do not read the cluster")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, args []string) error {
	command, err := f.command(cmd, args)
	if err != nil {
		return usageError(cmd, err)
	}
	clients, err := f.clients.requirements()
	if err != nil {
		return err
	}
	outcome, err := install.Check(cmd.Context(), install.Request{Command: command, Clients: clients, Opener: f.opener(cmd), NoCluster: f.noCluster})
	if err != nil {
		return err
	}
	runs, out := len(args) > 0, cmd.OutOrStdout()
	if runs && !cmd.Flags().Changed("output") {
		out = cmd.ErrOrStderr()
	}
	if err := f.output.finish(out, outcome.Report); !runs {
		return err
	} else if err != nil {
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
	if cmd.ArgsLenAtDash() != 0 || len(args) == 0 {
		return nil, errors.New("a command to check goes after --")
	}
	return args, nil
}
