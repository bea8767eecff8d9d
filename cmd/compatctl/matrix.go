package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/text/suggest"
	"github.com/compatctl/compatctl/matrix"
)

func newMatrixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "matrix",
		Short: "Keep and publish which client versions can take each release",
		Long: `Keep and publish which client versions can take each release.

People write compatctl.yaml, which says what the project promises. "matrix record" writes
compatibility.yaml, which is committed and attached to each release.`,
		Example: `  compatctl matrix init out/ --release v0.4.2
  compatctl matrix record github:example/wren
  compatctl matrix show`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			return usageError(cmd, fmt.Errorf("matrix has no command %q%s", args[0], suggest.Hint(args[0], []string{"init", "record", "show", "verify"})))
		},
	}
	cmd.AddCommand(newMatrixInitCommand(), newMatrixRecordCommand(), newMatrixShowCommand(), newMatrixVerifyCommand())
	return cmd
}

// recordFlags are the flags of every command that reads the record.
type recordFlags struct {
	policy policyFlags
	path   string
}

func (f *recordFlags) register(cmd *cobra.Command) {
	f.policy.register(cmd)
	cmd.Flags().StringVar(&f.path, "record", record.FileName, "the record's `FILE`")
}

// read returns the policy, which may be nil, and the record, which must exist.
func (f *recordFlags) read(cmd *cobra.Command) (*matrix.Policy, *record.Record, error) {
	policy, err := f.policy.load(cmd)
	if err != nil {
		return nil, nil, err
	}
	recorded, err := readRecord(f.path)
	return policy, recorded, err
}

func readRecord(path string) (*record.Record, error) {
	recorded, err := record.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w\nRun \"compatctl matrix record SOURCE\" to make it", err)
	}
	return recorded, err
}

// surveyFlags are the flags of every command that compares the record with releases.
type surveyFlags struct {
	recordFlags

	source sourceFlags
}

const sourcesHelp = `A SOURCE is a release (a folder, an archive, or github:OWNER/REPO@TAG) or a history (a folder of
version folders or of archives such as wren-1.2.3.tgz, or github:OWNER/REPO, git:, oci://HOST/PATH
or helm:URL/CHART). Each chart of a repository has its own record, in its folder. Without a SOURCE,
compatctl.yaml names it: "artifacts" if --release is given, else "repository".`

func (f *surveyFlags) register(cmd *cobra.Command) {
	f.recordFlags.register(cmd)
	f.source.register(cmd)
	cmd.Flags().String("release", "", "the `VERSION` of the one source (default: its tag, its name, or the chart's version)")
}

func (f *surveyFlags) survey(cmd *cobra.Command, job recordJob) (*history.Survey, error) {
	version, err := versionFlag(cmd, "release")
	if err != nil {
		return nil, err
	}
	entries, err := f.list(cmd, job, version)
	if err != nil {
		return nil, err
	}
	survey, err := history.Take(cmd.Context(), f.source.opener(cmd), entries, version, job.policy, func(i int) {
		if entry := entries[i]; entry.Listed && (sourcename.IsRemote(entry.Source) || isTerminal(cmd.ErrOrStderr())) {
			say(cmd.ErrOrStderr(), "[%d/%d] %s", i+1, len(entries), entry.Source)
		}
	})
	if err == nil && len(survey.Releases) == 0 {
		err = errors.New(strings.Join(append(survey.Skipped, "no release with files to check was found"), "\n"))
	}
	return survey, err
}

func (f *surveyFlags) list(cmd *cobra.Command, job recordJob, version matrix.Version) ([]history.Entry, error) {
	sources := job.sources
	policy := job.policy
	opener := f.source.opener(cmd)
	oneRelease := !version.IsZero()
	switch {
	case len(sources) > 1 && oneRelease:
		return nil, usageError(cmd, errors.New("--release names one release, so it takes one source"))
	case len(sources) > 0:
	case !oneRelease && policy.Repository() != "":
		sources = []string{policy.Repository()}
	case oneRelease || policy.Artifacts() != "":
		artifacts, err := artifactsOf(cmd, policy)
		if err != nil {
			return nil, err
		}
		sources = []string{artifacts}
	default:
		if entries, err := history.List(cmd.Context(), opener, "."); err != nil || entries[0].Listed {
			return entries, err
		}
		return nil, usageError(cmd, fmt.Errorf("%s takes the releases' source, unless `repository` in %s names it", subcommand(cmd), policyName))
	}
	if oneRelease {
		entry, err := history.Named(cmd.Context(), opener, sources[0], version)
		return []history.Entry{entry}, err
	}
	var all []history.Entry
	for _, source := range sources {
		entries, err := history.ListOf(cmd.Context(), opener, source, f.chartOf(cmd, job))
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

// formatFlag registers -o for a command that gives no report, and has it checked before the work starts.
func formatFlag(cmd *cobra.Command, format *string, formats ...string) {
	cmd.Flags().StringVarP(format, "output", "o", formats[0], "the `FORMAT`: "+strings.Join(formats, ", "))
	completeWith(cmd, "output", formats...)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !slices.Contains(formats, *format) {
			return fmt.Errorf("unknown output format %q (known: %s)", *format, strings.Join(formats, ", "))
		}
		return nil
	}
}

// say writes one line. It escapes control characters, so that text from files cannot control the terminal.
func say(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, report.Printable(fmt.Sprintf(format, args...)))
}
