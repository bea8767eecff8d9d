package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/rules"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

func newExplainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Say what a rule finds and how to fix it, or list the rules",
		Example: `  compatctl explain
  compatctl explain subst-default`,
		Args:      takes(0, 1, "at most one rule"),
		ValidArgs: rules.IDs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			text := report.RuleList()
			if len(args) == 1 {
				r := rules.ByID(args[0])
				if r == nil {
					return fmt.Errorf("unknown rule %q%s\nRun \"compatctl explain\" for the list", args[0], suggest.Hint(args[0], rules.IDs()))
				}
				text = report.RulePage(r)
			}
			_, err := io.WriteString(cmd.OutOrStdout(), text)
			return err
		},
	}
}
