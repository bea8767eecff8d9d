package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/plan"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/matrix"
)

type planFlags struct {
	sourceFlags

	policy  policyFlags
	present clientFlag
	to      string
	charts  []string
	format  string
}

func newPlanCommand() *cobra.Command {
	var flags planFlags
	cmd := &cobra.Command{
		Use:   "plan --to NAME@VERSION [cluster:CONTEXT]",
		Short: "Say what stands between a cluster and a version, and in which order to go",
		Long: `Say what stands between a cluster and a version of kubernetes, clusterctl, helm or flux.

The plan has the hops that the skew rules allow, and before each hop what must change. For a
chart or provider that is in the way, it names the lowest release that works on both sides of
the hop. The cluster is only read.

Exit status: 0 if nothing must change first, 1 if something must, 2 if it could not tell.`,
		Example: `  compatctl plan --to kubernetes@1.34
  compatctl plan --to clusterctl@v1.11.2 cluster:management
  compatctl plan --to kubernetes@1.25 --chart heron=oci://registry.example.com/charts/heron
  compatctl plan --to helm@4.2.0 --client helm@3.16.4 -o markdown`,
		Args: takes(0, 1, "at most one cluster, as cluster:CONTEXT"),
		RunE: flags.run,
	}
	flags.register(cmd)
	flags.policy.register(cmd)
	cmd.Flags().StringVar(&flags.to, "to", "", "the goal, as `NAME@VERSION`, for "+strings.Join(plan.Clients, ", "))
	cmd.Flags().StringArrayVar(&flags.charts, "chart", nil, "where a chart is published, as `CHART=SOURCE` or NAMESPACE/RELEASE=SOURCE; repeats")
	flags.present.register(cmd, "the helm or flux that you have now, as `NAME@VERSION`; repeats")
	formatFlag(cmd, &flags.format, "text", "markdown", "json")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("to", completeClient))
	return cmd
}

func (f *planFlags) run(cmd *cobra.Command, args []string) error {
	request, err := f.request(cmd, args)
	if err != nil {
		return err
	}
	progress := progressLine{w: cmd.ErrOrStderr()}
	request.Progress = progress.show
	made, err := plan.Make(cmd.Context(), request)
	progress.show("")
	if err != nil {
		return err
	}
	if err := writeView(cmd.OutOrStdout(), made, f.format); err != nil {
		return err
	}
	switch made.Verdict {
	case plan.Blocked:
		return exitError{status: exitIncompatible}
	case plan.Unknown:
		return errors.New("a part of the cluster that may be in the way was not checked")
	case plan.Clear:
	}
	return nil
}

func (f *planFlags) request(cmd *cobra.Command, args []string) (request plan.Request, err error) {
	request = plan.Request{Source: installed.Scheme, Opener: f.opener(cmd), Charts: map[string]string{}}
	if len(args) > 0 {
		request.Source = args[0]
	}
	switch {
	case f.to == "":
		return request, usageError(cmd, errors.New("plan needs --to NAME@VERSION"))
	case !isCluster(request.Source):
		return request, usageError(cmd, errors.New("plan reads a cluster, named as cluster:CONTEXT; for files, use scan"))
	case f.offline:
		return request, errClusterOffline
	}
	if request.To, err = matrix.ParseRequirement(f.to); err != nil {
		return request, fmt.Errorf("--to: %w", err)
	}
	for _, text := range f.charts {
		name, source, _ := strings.Cut(text, "=")
		if scheme := sourcename.Scheme(source); name == "" || source == "" || strings.Contains(name, ":") || strings.HasPrefix(source, "http") ||
			scheme != "" && scheme != sourcename.Helm && scheme != sourcename.OCI {
			return request, errors.New("--chart takes CHART=SOURCE, where SOURCE is helm:URL, oci://HOST/PATH or a folder of the chart's archives")
		}
		request.Charts[name] = source
	}
	if request.Policy, err = f.policy.load(cmd); err != nil {
		return request, err
	}
	request.Present, err = f.present.resolved(cmd.Context(), request.Policy.Matrix())
	return request, err
}

var errClusterOffline = errors.New("reading a cluster needs the network, which --offline forbids")

func isCluster(source string) bool { return strings.HasPrefix(source, installed.Scheme) }

// scanCluster is scan for the source cluster:.
func scanCluster(cmd *cobra.Command, sources []string, request engine.Request, output *outputFlags) error {
	switch {
	case len(sources) > 1:
		return usageError(cmd, errors.New("a cluster is scanned by itself, without other paths"))
	case request.Opener.Offline:
		return errClusterOffline
	}
	for _, name := range []string{"set", "values", "release", "explore", "exclude"} {
		if cmd.Flags().Changed(name) {
			return usageError(cmd, fmt.Errorf("--%s is for files; a cluster's releases are judged with their own values and versions", name))
		}
	}
	progress := progressLine{w: cmd.ErrOrStderr()}
	scanned, err := installed.Scan(cmd.Context(), sources[0], request, progress.show)
	progress.show("")
	if err != nil {
		return err
	}
	return output.finish(cmd.OutOrStdout(), scanned)
}

// progressLine says on one line of a terminal what is being done. Anywhere else it is silent.
type progressLine struct {
	w    io.Writer
	lock sync.Mutex
}

// show replaces the line. An empty text clears it.
func (p *progressLine) show(text string) {
	const width = 78
	if isTerminal(p.w) {
		p.lock.Lock()
		defer p.lock.Unlock()
		fmt.Fprintf(p.w, "\r%-*s\r", width+1, phrase.Shorten(report.Printable(text), width))
	}
}
