package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/project/history"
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
			policy, recorded, err := flags.read(cmd)
			if err != nil {
				return err
			}
			survey, err := flags.survey(cmd, sources, policy)
			if err != nil {
				return err
			}
			verification := survey.Verify(recorded, policy)
			if format == "json" {
				err = report.JSON(cmd.OutOrStdout(), verification)
			} else {
				var text strings.Builder
				sayVerified(&text, flags.path, verification)
				_, err = io.WriteString(cmd.OutOrStdout(), text.String())
			}
			if err == nil && len(verification.Differences) > 0 {
				err = exitError{exitIncompatible, fmt.Errorf("%s differs from the releases; if they are right, run \"compatctl matrix record\" on them", flags.path)}
			}
			return err
		},
	}
	flags.register(cmd)
	formatFlag(cmd, &format, "text", "json")
	return cmd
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
