package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/project/scaffold"
)

func newMatrixInitCommand() *cobra.Command {
	var source sourceFlags
	cmd := &cobra.Command{
		Use:   "init [PATH]",
		Short: "Write a commented compatctl.yaml from what is found",
		Long: `Write a commented compatctl.yaml in the current folder. It promises the client versions that can
take the release files today, and names the Git remote as the repository. It overwrites nothing.

PATH is the release files, or a history as for "matrix record". Without it, init looks where
builds usually leave them, such as out/ and dist/, and for a chart.`,
		Example: `  compatctl matrix init
  compatctl matrix init out/ --release v0.4.2`,
		Args: takes(0, 1, "the path of the release files"),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, name := range policyNames {
				if exists(name) {
					return fmt.Errorf("%s exists already, and init overwrites nothing", name)
				}
			}
			version, err := versionFlag(cmd, "release")
			if err != nil {
				return err
			}
			project, err := scaffold.Find(cmd.Context(), source.opener(cmd), append(args, "")[0], version)
			if err != nil {
				return err
			}
			if err := createFile(policyName, project.Text()); err != nil {
				return err
			}
			sayStarted(cmd.OutOrStdout(), project)
			return nil
		},
	}
	source.register(cmd)
	cmd.Flags().String("release", "", "the `VERSION` of the files (default: their own, or the newest series in metadata.yaml)")
	return cmd
}

// createFile writes a new file. Unlike a rename, it fails if the file exists. It removes a partly written file.
func createFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

func sayStarted(w io.Writer, project *scaffold.Project) {
	say(w, "wrote %s", policyName)
	switch {
	case project.Report == nil:
		say(w, "No release files were found: set `artifacts` to where the build leaves them.")
	case project.Report.Count(result.Error) > 0:
		say(w, "The files do not pass the gate today: fix the errors, or switch on the waivers that the file offers.")
	}
	if project.Artifacts == "" {
		say(w, "next: read it, then run compatctl gate PATH --release VERSION")
	} else {
		say(w, "next: read it, then run compatctl gate --release VERSION")
	}
}
