package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/action"
	"github.com/compatctl/compatctl/internal/output/notes"
	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/project/gate"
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
			var outcome gate.Outcome
			if err = errors.Join(err, output.validate()); err == nil {
				outcome, err = runJob(cmd, job)
			}
			if err != nil {
				// The cause goes into an annotation, escaped. On standard error it could be read as a command.
				return exitError{exitCannotTell, job.PublishFailure(ctx, log, err)}
			}
			if err := job.Publish(ctx, log, outcome.Report, outcome.Notes, reportOptions(log)); err != nil {
				return err
			}
			err = output.finish(log, outcome.Report)
			if exit, is := errors.AsType[exitError](err); is && exit.status == exitCannotTell {
				fmt.Fprint(log, report.Command("error", exit.Error()))
				return exitError{status: exitCannotTell}
			}
			return err
		},
	}
}

func runJob(cmd *cobra.Command, job *action.Job) (gate.Outcome, error) {
	g, err := job.Gate(cmd.Context())
	if err != nil {
		return gate.Outcome{}, err
	}
	g.Notes = notes.Markdown
	policies := &policyFlags{policyPath: job.Policy, isGiven: job.Policy != "", stayInside: true}
	if _, err := policies.locate(cmd, &g); err != nil {
		return gate.Outcome{}, err
	}
	outcome, err := g.Run(cmd.Context())
	if errors.Is(err, gate.ErrNoUnits) {
		err = fmt.Errorf("%w; check the repository out first, or give the input path", err)
	}
	return outcome, err
}
