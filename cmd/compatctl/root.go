package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "compatctl",
		Short: "Find out which client versions can take Kubernetes release files",
		Long: `compatctl reads release files as each version of a client would, and fails a release
or refuses an install that a version which must work cannot take.

Exit status: 0 compatible, 1 incompatible, 2 could not tell.`,
		Example: `  compatctl scan out/
  compatctl gate out/ --release v0.4.2 --previous last/v0.4.1
  compatctl explain subst-default`,
		Version:       versionText(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		newScanCommand(),
		newGateCommand(),
		newCheckCommand(),
		newPlanCommand(),
		newPreflightCommand(),
		newRenderCommand(),
		newMatrixCommand(),
		newNotesCommand(),
		newActionCommand(),
		newExplainCommand(),
		newVersionCommand(),
		newCompletionCommand(),
	)
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nRun \"%s --help\" for usage and examples", err, cmd.CommandPath())
}

// subcommand returns the words that name a command, such as "matrix record".
func subcommand(cmd *cobra.Command) string {
	return strings.TrimPrefix(cmd.CommandPath(), cmd.Root().CommandPath()+" ")
}

// takes checks the number of arguments, and says what they are. A negative most means any number.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usageError(cmd, fmt.Errorf("%s takes %s, and got %d", subcommand(cmd), what, len(args)))
		}
		return nil
	}
}

// completeWith offers fixed words for a flag.
func completeWith(cmd *cobra.Command, flag string, words ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}
