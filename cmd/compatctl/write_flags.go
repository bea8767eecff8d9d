package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/output/markers"
	"github.com/compatctl/compatctl/internal/output/report"
)

// writeFlags are the flags of every command whose Markdown can be kept in a file, between markers.
type writeFlags struct {
	file  string
	check bool
}

func (f *writeFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "write", "", "replace the text between compatctl's markers in `FILE`; they are appended the first time")
	cmd.Flags().BoolVar(&f.check, "check", false, "with --write: change nothing, and exit 1 if that text is stale")
}

// validate checks the flags. Commands call it before their slow work starts.
func (f *writeFlags) validate(cmd *cobra.Command) error {
	switch {
	case f.file == "" && cmd.Flags().Changed("write"):
		return usageError(cmd, errors.New("--write needs the name of a file"))
	case f.file == "" && f.check:
		return usageError(cmd, errors.New("--check needs --write FILE, which says what to check"))
	}
	return nil
}

// update writes or checks the block between the markers of this name, and says what it found.
func (f *writeFlags) update(cmd *cobra.Command, name, block string) error {
	apply := markers.Write
	if f.check {
		apply = markers.Stale
	}
	stale, err := apply(f.file, name, block)
	if err != nil {
		return err
	}
	return reportUpdate(cmd, f.file, stale, f.check)
}

// reportUpdate prints whether a block was updated or up to date. With check, a stale block is an error.
func reportUpdate(cmd *cobra.Command, where string, stale, check bool) error {
	outcome := "is up to date"
	switch {
	case stale && check:
		return exitError{exitIncompatible, fmt.Errorf("%s is stale: run the same command without --check", where)}
	case stale:
		outcome = "was updated"
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), report.Printable(where), outcome)
	return err
}
