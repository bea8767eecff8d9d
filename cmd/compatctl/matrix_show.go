package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/output/matrixview"
	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
)

// view is what matrix show prints. Its JSON output is the value itself, marshalled.
type view interface {
	Text() string
	Markdown() string
}

type showFlags struct {
	recordFlags

	clients clientFlag
	write   writeFlags
	format  string
}

func newMatrixShowCommand() *cobra.Command {
	var flags showFlags
	cmd := &cobra.Command{
		Use:   "show",
		Short: "Draw the recorded releases against client versions",
		Long: `Draw the releases in compatibility.yaml against client versions, merging neighbours that
are the same, and say what caused each change.

--client NAME draws that client alone. --client NAME@VERSION lists the releases that this
version can take, and exits 1 if there is none.`,
		Example: `  compatctl matrix show
  compatctl matrix show --client clusterctl@v1.9.4
  compatctl matrix show -o svg > compatibility.svg
  compatctl matrix show --write README.md --check`,
		Args: takes(0, 0, "no arguments"),
		RunE: func(cmd *cobra.Command, _ []string) error { return flags.show(cmd) },
	}
	flags.register(cmd)
	flags.clients.register(cmd, "a client's `NAME` to draw alone, or NAME@VERSION or NAME@RANGE to list the releases for; repeats")
	flags.write.register(cmd)
	formatFlag(cmd, &flags.format, "text", "markdown", "json", "svg")
	return cmd
}

func (f *showFlags) show(cmd *cobra.Command) error {
	if err := f.write.validate(cmd); err != nil {
		return err
	}
	if f.write.file != "" && cmd.Flags().Changed("output") && f.format != "markdown" {
		return usageError(cmd, fmt.Errorf("--write keeps Markdown between markers; for -o %s, redirect the output", f.format))
	}
	policy, recorded, err := f.read(cmd)
	if err != nil {
		return err
	}
	shown, err := f.view(cmd, recorded, policy.Matrix())
	switch {
	case err != nil:
		return err
	case f.write.file != "":
		return f.write.update(cmd, "matrix", shown.Markdown())
	}
	if err := writeView(cmd.OutOrStdout(), shown, f.format); err != nil {
		return err
	}
	if answer, ok := shown.(*matrixview.Answer); ok && len(answer.Usable) == 0 {
		return exitError{status: exitIncompatible}
	}
	return nil
}

func (f *showFlags) view(cmd *cobra.Command, recorded *record.Record, known *matrix.Matrix) (shown view, err error) {
	if !strings.Contains(strings.Join(f.clients, ""), "@") {
		shown, err = matrixview.New(recorded, known, f.clients)
	} else {
		var requirements []matrix.Requirement
		if requirements, err = f.clients.resolved(cmd.Context(), known); err != nil {
			return nil, err
		}
		shown, err = matrixview.Usable(recorded, known, requirements)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	return shown, nil
}

func writeView(w io.Writer, shown view, format string) error {
	var text string
	tables, canDraw := shown.(*matrixview.Overview)
	switch {
	case format == "json":
		return report.JSON(w, shown)
	case format == "markdown":
		text = shown.Markdown()
	case format == "text":
		text = shown.Text()
	case canDraw:
		text = tables.SVG()
	default:
		return errors.New("-o svg draws tables, so --client must be a name without a version")
	}
	_, err := io.WriteString(w, text)
	return err
}
