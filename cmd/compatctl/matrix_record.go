package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/project/record"
)

func newMatrixRecordCommand() *cobra.Command {
	var flags surveyFlags
	cmd := &cobra.Command{
		Use:   "record [SOURCE...]",
		Short: "Add releases to compatibility.yaml",
		Long: `Add releases to compatibility.yaml in the current folder, or bring their rows up to date, and
copy the fromPolicy from compatctl.yaml. Releases that fail the gate are recorded too.

` + sourcesHelp,
		Example: `  compatctl matrix record out/ --release v0.4.2
  compatctl matrix record releases/
  compatctl matrix record github:example/wren`,
		RunE: func(cmd *cobra.Command, sources []string) error {
			policy, err := flags.policy.load(cmd)
			if err != nil {
				return err
			}
			if _, err := record.ReadOrStart(flags.path); err != nil { // fail on a bad record before the slow work starts
				return err
			}
			survey, err := flags.survey(cmd, sources, policy)
			if err != nil {
				return err
			}
			var outcomes []history.Outcome
			var fromPolicy []record.Difference
			if err := record.Update(cmd.Context(), flags.path, func(r *record.Record) {
				outcomes = survey.AddTo(r, policy)
				fromPolicy = append(r.Withdraw(policy), r.Promise(policy)...)
			}); err != nil {
				return err
			}
			sayRecorded(cmd.OutOrStdout(), flags.path, outcomes, fromPolicy, survey.Skipped)
			return nil
		},
	}
	flags.register(cmd)
	return cmd
}

func sayRecorded(w io.Writer, path string, outcomes []history.Outcome, fromPolicy []record.Difference, skipped []string) {
	added, updated := 0, 0
	for _, outcome := range outcomes {
		if outcome.Added {
			added++
			var ranges []string
			for _, c := range outcome.Release.Clients {
				ranges = append(ranges, c.Name+" "+c.Compatible.String())
			}
			say(w, "added %s: %s", outcome.Release.Version.Text(), strings.Join(ranges, "; "))
		}
		updated += min(1, len(outcome.Differences))
		for _, d := range outcome.Differences {
			say(w, "updated %s: %s", d.Release, d)
		}
	}
	for _, d := range fromPolicy {
		if d.Found == "" {
			say(w, "no longer withdrawn: %s", d.Release)
		} else {
			say(w, "withdrawn %s: %s", d.Release, d.Found)
		}
	}
	for _, reason := range skipped {
		say(w, "skipped: %s", reason)
	}
	say(w, "%s: %d added, %d updated, %d unchanged", path, added, updated, len(outcomes)-added-updated)
}
