package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/action"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/output/notes"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/github"
)

// The command is hidden: its contract is action.yml, which is built with it.
func newActionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "action",
		Short:   "Run the gate as a step of the GitHub Action",
		Example: "  INPUT_PATH=out compatctl action",
		Hidden:  true,
		Args:    takes(0, 0, "no arguments"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, log := cmd.Context(), cmd.OutOrStdout()
			job, err := action.NewJob(github.New(fetch.New(fetch.Options{}), os.Getenv), os.Getenv)
			output := outputFlags{format: "github", failOn: job.FailOn}
			var run *engine.Run
			var report *result.Report
			if err = errors.Join(err, output.validate()); err == nil {
				run, err = loadJob(cmd, job)
			}
			if err == nil {
				report, err = run.Judge()
			}
			if err != nil {
				// The cause goes into an annotation, escaped. On standard error it could be read as a command.
				return exitError{exitCannotTell, job.PublishFailure(ctx, log, err)}
			}
			if err := job.Publish(ctx, log, report, notes.Markdown(run, report), reportOptions(log)); err != nil {
				return err
			}
			return output.finish(log, report)
		},
	}
}

func loadJob(cmd *cobra.Command, job *action.Job) (*engine.Run, error) {
	policy, err := (&policyFlags{stayInside: true}).load(cmd)
	if err != nil {
		return nil, err
	}
	return job.Load(cmd.Context(), policy)
}
