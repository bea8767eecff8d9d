package install

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/compatctl/compatctl/internal/kube/cluster"
)

var helmActions = []string{"install", "upgrade", "template"}

// The flags of those actions, in Helm 3 and 4.
const (
	// These say where a chart comes from, and helm pull takes them too.
	helmPullSwitches = "devel insecure-skip-tls-verify pass-credentials plain-http verify"
	helmPullSettings = "ca-file cert-file content-cache key-file keyring password registry-config repo repository-cache " +
		"repository-config username version"

	helmSwitches = "atomic cleanup-on-fail create-namespace debug dependency-update disable-openapi-validation dry-run enable-dns force " +
		"force-conflicts force-replace generate-name,g hide-notes hide-secret include-crds install,i is-upgrade " +
		"kube-insecure-skip-tls-verify no-hooks recreate-pods release-name render-subchart-notes replace reset-then-reuse-values " +
		"reset-values reuse-values rollback-on-failure skip-crds skip-schema-validation skip-tests take-ownership validate wait wait-for-jobs"
	helmSettings = "burst-limit color colour description history-max kube-apiserver kube-as-user kube-ca-file " +
		"kube-context kube-tls-server-name kube-token kube-version kubeconfig labels,l name-template namespace,n output,o output-dir " +
		"post-renderer post-renderer-args qps server-side show-only,s timeout v,v"
)

// helmSetFlags give values. Of two flags, the later in this list wins.
var helmSetFlags = []string{"set-json", "set", "set-string", "set-file", "set-literal"}

// helmCommand is a command line of helm install, upgrade or template.
type helmCommand struct {
	action  string
	chart   string
	release string // its name; empty if Helm is to make one up
	flags   *pflag.FlagSet
}

func parseHelm(args []string) (*helmCommand, error) {
	c, err := parseHelmFlags(args, true)
	if c.action == "upgrade" {
		c, err = parseHelmFlags(args, false)
	}
	words := c.flags.Args()
	switch {
	case len(words) > 0 && !slices.Contains(helmActions, c.action):
		return nil, notUnderstood("helm " + c.action)
	case err != nil:
		return nil, flagError("helm", err)
	case len(words) == 0:
		return nil, notUnderstood("helm")
	case len(words) == 1 || len(words) > 3 || len(words) == 2 && c.action == "upgrade":
		return nil, fmt.Errorf("helm %s takes the name of a release and a chart", c.action)
	}
	if len(words) == 3 {
		c.release = words[1]
	}
	c.chart = strings.TrimSpace(words[len(words)-1])
	return c, nil
}

// parseHelmFlags reads --server-side as install does, as a switch, or as upgrade does.
func parseHelmFlags(args []string, serverSideIsSwitch bool) (*helmCommand, error) {
	flags := newFlagSet(helmPullSwitches+" "+helmSwitches, helmPullSettings+" "+helmSettings)
	if serverSideIsSwitch {
		flags.Lookup("server-side").NoOptDefVal = "true"
	}
	flags.StringSliceP("values", "f", nil, "")
	flags.StringSliceP("api-versions", "a", nil, "")
	for _, name := range append([]string{"kube-as-group"}, helmSetFlags...) {
		flags.StringArray(name, nil, "")
	}
	err := flags.Parse(args)
	return &helmCommand{action: flags.Arg(0), flags: flags}, err
}

func (c *helmCommand) value(flag string) string { return c.flags.Lookup(flag).Value.String() }

func (c *helmCommand) isOn(flag string) bool {
	on, _ := strconv.ParseBool(c.value(flag)) // Helm refuses what is no boolean
	return on
}

func (c *helmCommand) list(flag string) []string {
	return c.flags.Lookup(flag).Value.(pflag.SliceValue).GetSlice()
}

// cluster returns the cluster that the flags name, or else Helm's own environment variables.
func (c *helmCommand) cluster() cluster.Options {
	setting := func(flag, variable string) string { return cmp.Or(c.value(flag), os.Getenv("HELM_"+variable)) }
	options := cluster.Options{Kubeconfig: c.value("kubeconfig")}
	server, user := &options.Overrides.ClusterInfo, &options.Overrides.AuthInfo
	options.Overrides.CurrentContext = setting("kube-context", "KUBECONTEXT")
	server.Server = setting("kube-apiserver", "KUBEAPISERVER")
	server.CertificateAuthority = setting("kube-ca-file", "KUBECAFILE")
	server.TLSServerName = setting("kube-tls-server-name", "KUBETLS_SERVER_NAME")
	server.InsecureSkipTLSVerify, _ = strconv.ParseBool(setting("kube-insecure-skip-tls-verify", "KUBEINSECURE_SKIP_TLS_VERIFY"))
	user.Token = setting("kube-token", "KUBETOKEN")
	user.Impersonate = setting("kube-as-user", "KUBEASUSER")
	if user.ImpersonateGroups = c.list("kube-as-group"); len(user.ImpersonateGroups) == 0 {
		user.ImpersonateGroups = strings.FieldsFunc(os.Getenv("HELM_KUBEASGROUPS"), func(r rune) bool { return r == ',' })
	}
	return options
}
