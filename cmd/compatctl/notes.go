package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/output/notes"
	"github.com/compatctl/compatctl/internal/output/report"
)

func newNotesCommand() *cobra.Command {
	var flags notesFlags
	cmd := &cobra.Command{
		Use:   "notes [PATH]",
		Short: "Write the Compatibility section of the release notes",
		Long: `Write the Compatibility section of the release notes, in Markdown: what users must do before they
upgrade, which versions of each client work, and which variables and API versions changed.

It reads the release as gate does, and exits 0 whatever gate's verdict would be.

--publish needs GITHUB_TOKEN, and changes nothing but the body of the release, which may be a draft.
Without a target it takes the repository from PATH, compatctl.yaml, GITHUB_REPOSITORY or --previous.`,
		Example: `  compatctl notes v0.3.7 --previous v0.3.6
  compatctl notes out/ --release v0.4.2 --previous last/v0.4.1 --write CHANGELOG/v0.4.2.md
  compatctl notes github:example/wren@v0.4.2 --previous github:example/wren --publish`,
		RunE: flags.run,
	}
	flags.register(cmd)
	flags.write.register(cmd)
	flags.publish.register(cmd)
	cmd.Flags().Lookup("check").Usage = "with --write or --publish: change nothing, and exit 1 if that text is stale"
	return cmd
}

type notesFlags struct {
	gateFlags

	write   writeFlags
	publish publishFlag
}

func (f *notesFlags) run(cmd *cobra.Command, args []string) error {
	args = f.publish.takeTarget(args)
	if err := f.validate(cmd, args); err != nil {
		return err
	}
	g, err := f.gate(cmd, args)
	if err != nil {
		return err
	}
	if g.Path == "" {
		return pathMissing(cmd)
	}
	request, err := g.Load(cmd.Context())
	if err != nil {
		return err
	}
	run, err := loadForNotes(cmd.Context(), request)
	if err != nil {
		return err
	}
	var body *releaseBody
	if f.publish.target != "" {
		if body, err = f.publish.find(cmd, &f.gateFlags, request.Sources[0].Source, request.Policy, run.Set.Version); err != nil {
			return fmt.Errorf("--publish: %w", err)
		}
	}
	judged, err := run.Judge()
	if err != nil {
		return err
	}
	warnAboutNotes(cmd.ErrOrStderr(), judged)
	return f.deliver(cmd, notes.Markdown(run, judged), body)
}

// loadForNotes loads a release as gate does. If that fails and the version is unknown, it loads it as scan does:
// only gate requires a version.
func loadForNotes(ctx context.Context, request engine.Request) (*engine.Run, error) {
	run, err := engine.Load(ctx, request)
	if err != nil && cmp.Or(request.Version, request.Sources[0].Version).IsZero() {
		request.Gate = false
		request.Whole = true
		return engine.Load(ctx, request)
	}
	return run, err
}

func (f *notesFlags) validate(cmd *cobra.Command, args []string) error {
	write := f.write
	switch {
	case f.publish.target == "" && cmd.Flags().Changed("publish"):
		return usageError(cmd, errors.New("--publish= needs a target such as github:OWNER/REPO"))
	case f.publish.target != "" && f.offline:
		return usageError(cmd, errors.New("--publish needs the network, which --offline forbids"))
	case f.publish.target != "":
		write.check = false // --check then applies to the release's body, so it needs no --write
	case write.check && !cmd.Flags().Changed("write"):
		return usageError(cmd, errors.New("--check needs --write FILE or --publish, which says what to check"))
	}
	return cmp.Or(takes(0, 1, "the path of one release")(cmd, args), write.validate(cmd))
}

// deliver sends the notes to the file and the release's body that were asked for, or else prints them.
func (f *notesFlags) deliver(cmd *cobra.Command, text string, body *releaseBody) error {
	if f.write.file == "" && body == nil {
		_, err := io.WriteString(cmd.OutOrStdout(), text)
		return err
	}
	if f.write.file != "" {
		if err := f.write.update(cmd, notes.Marker, text); err != nil || body == nil {
			return err
		}
	}
	return body.update(cmd, text, f.write.check)
}

// warnAboutNotes prints what the maintainer should know, but which does not belong in the published notes.
func warnAboutNotes(w io.Writer, r *result.Report) {
	for _, notice := range r.Notices {
		fmt.Fprintln(w, "notice:", report.Printable(notice))
	}
	for _, u := range r.NotChecked {
		fmt.Fprintln(w, "not checked:", report.Printable(u.What+": "+u.Reason))
	}
	if r.Verdict == result.Incompatible {
		fmt.Fprintln(w, "notice: this release does not pass the gate; run compatctl gate with the same arguments to see why")
	}
}
