package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

func newMatrixVerifyCommand() *cobra.Command {
	var flags surveyFlags
	var format string
	cmd := &cobra.Command{
		Use:   "verify [SOURCE...]",
		Short: "Fail if compatibility.yaml differs from the releases",
		Long: `Exit 1 if compatibility.yaml differs from the releases: a file was replaced, added or removed,
a range, promise or withdrawal is out of date, or a release is missing on either side.

` + sourcesHelp,
		Example: `  compatctl matrix verify
  compatctl matrix verify github:example/wren@v0.4.2
  compatctl matrix verify out/ --release v0.4.2`,
		RunE: func(cmd *cobra.Command, sources []string) error {
			jobs, err := flags.jobs(cmd, sources)
			if err != nil {
				return err
			}
			var stale []string
			for _, job := range jobs {
				differs, err := flags.verify(cmd, job, format)
				if err != nil {
					return err
				}
				if differs {
					stale = append(stale, job.path)
				}
			}
			if len(stale) > 0 {
				return exitError{exitIncompatible, fmt.Errorf("%s %s from the releases; if they are right, run \"compatctl matrix record\" on them",
					strings.Join(stale, ", "), phrase.ByNumber(len(stale), "differs", "differ"))}
			}
			return nil
		},
	}
	flags.register(cmd)
	formatFlag(cmd, &format, "text", "json")
	return cmd
}

func (f *surveyFlags) verify(cmd *cobra.Command, job recordJob, format string) (differs bool, err error) {
	recorded, err := readRecord(job.path)
	if err != nil {
		return false, err
	}
	survey, err := f.survey(cmd, job)
	if err != nil {
		return false, err
	}
	if err := recorded.CheckChart(survey.Chart); err != nil {
		return false, fmt.Errorf("%s: %w", job.path, err)
	}
	verification := survey.Verify(recorded, job.policy)
	if format == "json" {
		err = report.JSON(cmd.OutOrStdout(), verification)
	} else {
		var text strings.Builder
		sayVerified(&text, job.path, verification)
		_, err = io.WriteString(cmd.OutOrStdout(), text.String())
	}
	return len(verification.Differences) > 0, err
}

func sayVerified(w io.Writer, path string, v history.Verification) {
	for _, d := range v.Differences {
		say(w, "%s: %s", d.Release, d)
	}
	for _, reason := range v.Skipped {
		say(w, "skipped: %s", reason)
	}
	if len(v.Differences) == 0 {
		say(w, "%s matches the files: %d verified, %d not among the sources", path, len(v.Verified), len(v.NotVerified))
	}
}
