package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/notes"
	"github.com/compatctl/compatctl/internal/report"
)

func init() { moreCommands = append(moreCommands, newNotesCommand) }

func newNotesCommand() *cobra.Command {
	var flags gateFlags
	var write writeFlags
	cmd := &cobra.Command{
		Use:   "notes [PATH]",
		Short: "Write the Compatibility section of the release notes",
		Long: `Write the Compatibility section of the release notes, in Markdown: what users must do before they
upgrade, which versions of each client work, and which variables and API versions changed.

It reads the release as gate does, and exits 0 whatever gate's verdict would be.`,
		Example: `  compatctl notes v0.3.7 --previous v0.3.6
  compatctl notes out/ --release v0.4.2 --previous last/v0.4.1 --write CHANGELOG/v0.4.2.md`,
		Args: takes(0, 1, "the path of one release"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := write.validate(cmd); err != nil {
				return err
			}
			release, options, err := flags.open(cmd, append(args, "")[0])
			if err != nil {
				return err
			}
			run, err := engine.Load(cmd.Context(), gateRequest(release, options))
			if err != nil {
				return err
			}
			verdict := run.Judge()
			text := notes.Markdown(run, verdict)
			warnAboutNotes(cmd.ErrOrStderr(), verdict)
			if write.file != "" {
				return write.update(cmd, notes.Marker, text)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), text)
			return err
		},
	}
	flags.register(cmd)
	write.register(cmd)
	return cmd
}

// warnAboutNotes tells the maintainer what does not belong in the published text.
func warnAboutNotes(w io.Writer, r *result.Report) {
	for _, notice := range r.Notices {
		fmt.Fprintln(w, "notice:", report.Printable(notice))
	}
	for _, u := range r.NotChecked {
		fmt.Fprintln(w, "not checked:", report.Printable(u.What+": "+u.Reason))
	}
	if r.Verdict == result.Incompatible {
		fmt.Fprintln(w, "notice: this release does not pass the gate; run compatctl gate with the same arguments to see why")
	}
}
