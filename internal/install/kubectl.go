package install

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/install/process"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/matrix"
)

// The flags of kubectl apply that change nothing about which files are read, or where they go.
const (
	kubectlSwitches = "all allow-missing-template-keys cascade dry-run force force-conflicts match-server-version openapi-patch " +
		"overwrite prune record server-side show-managed-fields validate wait warnings-as-errors"
	kubectlSettings = "applyset as-user-extra cache-dir field-manager grace-period kuberc log-flush-frequency output,o profile profile-output " +
		"prune-allowlist prune-whitelist selector,l subresource template timeout v,v vmodule"
)

// kubectlApply is a command line of kubectl apply.
type kubectlApply struct {
	files     []string
	recursive bool
	selects   bool // --selector leaves some objects out
	flags     kube.ApplyFlags
	update    kubectlUpdate
	cluster   cluster.Options

	kustomization string // the folder of -k
}

func parseKubectl(args []string) (*kubectlApply, error) {
	var apply kubectlApply
	flags := newFlagSet(kubectlSwitches, kubectlSettings)
	flags.StringSliceVarP(&apply.files, "filename", "f", nil, "")
	flags.BoolVarP(&apply.recursive, "recursive", "R", false, "")
	flags.StringVar(&apply.cluster.Kubeconfig, "kubeconfig", "", "")
	flags.StringVarP(&apply.kustomization, "kustomize", "k", "", "")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	clientcmd.BindOverrideFlags(&apply.cluster.Overrides, flags, names)
	err := flags.Parse(args)
	switch {
	case flags.NArg() > 0 && flags.Arg(0) != "apply":
		return nil, notUnderstood("kubectl " + flags.Arg(0))
	case err != nil:
		return nil, flagError("kubectl", err)
	case flags.NArg() != 1:
		return nil, notUnderstood(strings.Join(append([]string{"kubectl"}, flags.Args()...), " "))
	case apply.kustomization != "" && (len(apply.files) > 0 || apply.recursive):
		return nil, errors.New("kubectl apply takes neither -f nor -R with -k")
	case apply.kustomization == "" && len(apply.files) == 0:
		return nil, errors.New("kubectl apply names no file with -f, and no folder with -k")
	}
	apply.selects = flags.Changed("selector")
	apply.flags = applyFlags(flags)
	apply.update, err = parseKubectlUpdate(flags)
	return &apply, err
}

func checkKubectl(ctx context.Context, s *session) (*result.Report, error) {
	apply, err := parseKubectl(s.Command[1:])
	if err != nil {
		return nil, err
	}
	if err := s.detect(manifest.Kubectl, func() (matrix.Version, error) { return kubectlVersion(ctx, s.Command[0]) }); err != nil {
		return nil, err
	}
	if apply.selects {
		s.notice("every object was judged, whether or not --selector picks it")
	}
	request := engine.Request{AsGiven: true, Settings: []any{&apply.flags}}
	if err := apply.addKustomization(ctx, s, &request); err != nil {
		return nil, err
	}
	for _, file := range expandPatterns(apply.files) {
		source, err := apply.open(ctx, s, file)
		if err != nil {
			return nil, err
		}
		request.Sources = append(request.Sources, source)
	}
	live, err := s.connect(ctx, apply.cluster)
	if err != nil {
		return nil, err
	}
	request.Command = &engine.Command{Inspect: func(ctx context.Context, set *artifact.Set) (engine.Inspection, error) {
		return s.inspect(ctx, live, set, func(o *artifact.Object) (delivery, bool) { return apply.update.delivery(live, o) }).seen, nil
	}}
	run, err := s.load(ctx, request)
	if err != nil {
		return nil, err
	}
	return run.Judge()
}

func kubectlVersion(ctx context.Context, path string) (matrix.Version, error) {
	output, err := process.Output(ctx, nil, path, "version", "--client", "-o", "json")
	if err != nil {
		return matrix.Version{}, err
	}
	var printed struct{ ClientVersion struct{ GitVersion string } }
	if json.Unmarshal([]byte(output), &printed) == nil {
		output = printed.ClientVersion.GitVersion
	}
	return versionIn(output)
}
