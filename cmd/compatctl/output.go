package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/output/report"
)

var failOnLevels = []string{"error", "warning", "never"}

// outputFlags are the flags of every command that gives a verdict.
type outputFlags struct {
	format string
	failOn string
}

func (f *outputFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.format, "output", "o", "text", "the `FORMAT`: "+strings.Join(report.Formats(), ", "))
	cmd.Flags().StringVar(&f.failOn, "fail-on", "error", "the `LEVEL` that gives exit status 1: "+strings.Join(failOnLevels, ", "))
	completeWith(cmd, "output", report.Formats()...)
	completeWith(cmd, "fail-on", failOnLevels...)
	// Checked before the work starts, which may take long.
	cmd.PreRunE = func(*cobra.Command, []string) error { return f.validate() }
}

func (f *outputFlags) validate() error {
	if !slices.Contains(failOnLevels, f.failOn) {
		return fmt.Errorf("--fail-on: %q is not one of %s", f.failOn, strings.Join(failOnLevels, ", "))
	}
	_, err := report.For(f.format)
	return err
}

// finish writes the report, and returns an exitError if it fails the run.
func (f *outputFlags) finish(w io.Writer, r *result.Report) error {
	write, err := report.For(f.format)
	if err != nil {
		return err
	}
	options := reportOptions(w)
	options.FailsOnWarnings = f.failOn == "warning"
	if err := write(w, r, options); err != nil {
		return err
	}
	failed := slices.IndexFunc(r.Units, func(u result.Unit) bool { return u.Error != "" })
	switch {
	case r.Count(result.Error) > 0 && f.failOn != "never":
		return exitError{status: exitIncompatible}
	case failed >= 0:
		return exitError{exitCannotTell, fmt.Errorf("%s could not be judged: %s", r.Units[failed].Path, r.Units[failed].Error)}
	case f.failOn == "warning" && r.Count(result.Warning) > 0:
		return exitError{exitIncompatible, fmt.Errorf("failing on warnings, as --fail-on %s asks", f.failOn)}
	}
	return nil
}

func reportOptions(w io.Writer) report.Options {
	return report.Options{Color: wantsColor(w), Version: versionText(), Root: cmp.Or(os.Getenv("GITHUB_WORKSPACE"), os.Getenv("CI_PROJECT_DIR"))}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func wantsColor(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
