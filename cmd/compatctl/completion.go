package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// newCompletionCommand replaces cobra's own command, which has no examples and exits 0 for a shell that it does not know.
func newCompletionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print the completion script for a shell",
		Example: `  source <(compatctl completion bash)
  compatctl completion zsh > "${fpath[1]}/_compatctl"
  compatctl completion fish > ~/.config/fish/completions/compatctl.fish`,
		Args:      takes(1, 1, "the name of one shell"),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			root, out := cmd.Root(), cmd.OutOrStdout()
			switch args[0] {
			case "bash":
				return root.GenBashCompletionV2(out, true)
			case "zsh":
				return root.GenZshCompletion(out)
			case "fish":
				return root.GenFishCompletion(out, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(out)
			}
			return fmt.Errorf("unknown shell %q (known: bash, zsh, fish, powershell)", args[0])
		},
	}
}
