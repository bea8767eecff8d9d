package main

import (
	"fmt"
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
copy the withdrawals and promises from compatctl.yaml. Releases that fail the gate are recorded too.

` + sourcesHelp,
		Example: `  compatctl matrix record out/ --release v0.4.2
  compatctl matrix record releases/
  compatctl matrix record github:example/wren`,
		RunE: func(cmd *cobra.Command, sources []string) error {
			jobs, err := flags.jobs(cmd, sources)
			for i := 0; err == nil && i < len(jobs); i++ {
				err = flags.record(cmd, jobs[i])
			}
			return err
		},
	}
	flags.register(cmd)
	return cmd
}

func (f *surveyFlags) record(cmd *cobra.Command, job recordJob) error {
	if _, err := record.ReadOrStart(job.path); err != nil { // before the work, which may take long
		return err
	}
	survey, err := f.survey(cmd, job)
	if err != nil {
		return err
	}
	var outcomes []history.Outcome
	var fromPolicy []record.Difference
	var refusal error
	err = record.Update(cmd.Context(), job.path, func(r *record.Record) {
		refusal = r.CheckChart(survey.Chart)
		if refusal == nil {
			outcomes = survey.AddTo(r, job.policy)
			fromPolicy = append(r.Withdraw(job.policy), r.Promise(job.policy)...)
		}
	})
	if refusal != nil {
		return fmt.Errorf("%s: %w", job.path, refusal)
	}
	if err == nil {
		sayRecorded(cmd.OutOrStdout(), job.path, outcomes, fromPolicy, survey.Skipped)
	}
	return err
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
