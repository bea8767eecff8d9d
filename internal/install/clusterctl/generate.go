package clusterctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/releases"
)

const templateName = "cluster-template.yaml"

// ParseGenerate reads the arguments of clusterctl generate cluster, or of config cluster, its first name.
// It returns nil for any other command.
func ParseGenerate(args []string) (*Command, error) {
	flags := pflag.NewFlagSet("clusterctl", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for name := range strings.FieldsSeq("config kubeconfig kubeconfig-context kubernetes-version from from-config-map from-config-map-namespace " +
		"from-config-map-key write-to target-namespace,n infrastructure,i flavor,f") {
		name, shorthand, _ := strings.Cut(name, ",")
		flags.StringP(name, shorthand, "", "")
	}
	flags.Int64("control-plane-machine-count", 1, "")
	flags.Int64("worker-machine-count", 0, "")
	flags.IntP("v", "v", 0, "")
	listsVariables := flags.Bool("list-variables", false, "")
	err := flags.Parse(args)
	c := &Command{words: flags.Args(), flags: flags}
	switch {
	case flags.Arg(0) != "generate" && flags.Arg(0) != "config" || flags.Arg(1) != "cluster":
		return nil, nil
	case err != nil:
		return nil, err
	case *listsVariables:
		c.words = append(c.words[:2], "--list-variables")
		return c, ErrOtherCommand
	case flags.NArg() != 3:
		return nil, errors.New("it takes the name of one cluster")
	}
	return c, nil
}

// Generation is a clusterctl generate cluster whose configuration has been read.
type Generation struct {
	resolver *resolver
	supplied map[string]string
	repo     *repository // nil unless the template comes from a provider
	tag      string
}

// NewGeneration reads the configuration. namespace is that of the kubeconfig's context.
func NewGeneration(ctx context.Context, request Request, namespace string) (*Generation, error) {
	r, err := newResolver(ctx, request)
	if err != nil {
		return nil, err
	}
	c := request.Command
	g := &Generation{resolver: r, supplied: map[string]string{"CLUSTER_NAME": c.words[2], "NAMESPACE": cmp.Or(c.Flag("target-namespace"), namespace)}}
	if version := c.Flag("kubernetes-version"); version != "" {
		if semantic(version) == nil {
			return nil, errors.New("--kubernetes-version: clusterctl takes only a full version such as v1.33.1")
		}
		g.supplied["KUBERNETES_VERSION"] = version
	}
	for _, count := range []struct {
		flag  string
		least int64
	}{{"control-plane-machine-count", 1}, {"worker-machine-count", 0}} {
		name := strings.ToUpper(strings.ReplaceAll(count.flag, "-", "_"))
		text, isSet := r.config.lookup(name)
		if !isSet || c.isSet(count.flag) {
			text = c.Flag(count.flag)
		}
		if number, err := strconv.ParseInt(text, 10, 64); err != nil || number < count.least {
			return nil, fmt.Errorf("--%s or %s: clusterctl needs a number of at least %d", count.flag, name, count.least)
		}
		g.supplied[name] = text
	}
	return g, nil
}

// Lookup finds a variable as clusterctl would. Never print what it returns.
func (g *Generation) Lookup(name string) (string, bool) {
	if value, isSupplied := g.supplied[strings.ToUpper(name)]; isSupplied {
		return value, true
	}
	return g.resolver.config.lookup(name)
}

// Template fetches the flavor from the infrastructure provider, which the cluster tells if the command does not.
func (g *Generation) Template(ctx context.Context) (*releases.Release, error) {
	p, err := g.provider()
	if err != nil {
		return nil, err
	}
	if g.repo, err = g.resolver.repository(p); err != nil {
		return nil, err
	}
	g.tag = p.tag
	name := templateName
	if flavor := g.resolver.command.Flag("flavor"); flavor != "" {
		name = "cluster-template-" + flavor + ".yaml"
	}
	f, err := g.read(ctx, name)
	if err != nil {
		return nil, err
	}
	return TemplateSource(f.path, f.data), nil
}

func (g *Generation) provider() (provider, error) {
	r := g.resolver
	infrastructure := kindNamed("InfrastructureProvider")
	p := provider{kind: infrastructure}
	if text := r.command.Flag("infrastructure"); text != "" {
		var err error
		if p, err = parseProvider(infrastructure, text, false, r.client); err != nil {
			return p, fmt.Errorf("--infrastructure: %w", err)
		}
	}
	if p.tag != "" {
		return p, nil
	}
	installed := slices.DeleteFunc(slices.Clone(r.installed), func(other provider) bool {
		return other.kind != infrastructure || p.name != "" && other.name != p.name
	})
	if len(installed) != 1 {
		return p, fmt.Errorf("the template comes from the installed infrastructure provider, and %d were found; name one with --infrastructure NAME:VERSION", len(installed))
	}
	return installed[0], nil
}

func (g *Generation) read(ctx context.Context, name string) (*file, error) {
	if strings.ContainsAny(name, `/\`) {
		return nil, errors.New("the name of a flavor or a ClusterClass cannot hold a slash")
	}
	f, err := g.repo.file(ctx, g.tag, name)
	if err == nil && f == nil {
		err = fmt.Errorf("%s %s has no %s", g.repo.label, g.tag, name)
	}
	return f, err
}

// TemplateSource returns a cluster template for the engine. It gets the default flavor's name, since the
// command has chosen it and it is no optional part.
func TemplateSource(path string, data []byte) *releases.Release {
	return &releases.Release{Source: path, Single: true, Files: []releases.File{releases.NewFile(path, templateName, data)}}
}

// Class is a ClusterClass that a template refers to.
type Class struct{ Namespace, Name string }

// Classes returns the classes that clusterctl adds to a provider's template unless the cluster has them.
func (g *Generation) Classes(template *releases.Release) []Class {
	data, err := template.Files[0].Read()
	text, _ := yamldoc.DecodeText(data)
	parsed, parseErr := subst.Parse(text, subst.Current)
	if g.repo == nil || err != nil || parseErr != nil {
		return nil // the engine reports what cannot be read
	}
	expanded, _, err := parsed.Expand(g.Lookup)
	if err != nil {
		return nil
	}
	var classes []Class
	for _, chunk := range yamldoc.Split(expanded.String) {
		d, err := yamldoc.Parse(expanded.String[chunk.Start:chunk.End])
		if err != nil || d.Root.Text("kind") != "Cluster" {
			continue
		}
		topology := d.Root.Get("spec", "topology")
		class := Class{
			Namespace: cmp.Or(topology.Text("classRef", "namespace"), topology.Text("classNamespace"), g.supplied["NAMESPACE"]),
			Name:      cmp.Or(topology.Text("classRef", "name"), topology.Text("class")),
		}
		if class.Name != "" && !strings.Contains(class.Name, subst.StandIn) && !slices.Contains(classes, class) {
			classes = append(classes, class)
		}
	}
	return classes
}

// ErrNoClass says that a provider's release lacks the file of a class. It leaves out the name, which may be a variable's value.
var ErrNoClass = errors.New("the provider's release has no clusterclass-NAME.yaml for the template's ClusterClass")

// Class fetches the file of a class from the template's release.
func (g *Generation) Class(ctx context.Context, class Class) (*releases.Release, error) {
	name := "clusterclass-" + class.Name + ".yaml"
	if !dnsLabel.MatchString(strings.ReplaceAll(class.Name, ".", "-")) {
		return nil, ErrNoClass
	}
	f, err := g.repo.file(ctx, g.tag, name)
	if f == nil || err != nil {
		return nil, cmp.Or(err, ErrNoClass)
	}
	return &releases.Release{Source: f.path, Single: true, Files: []releases.File{releases.NewFile(f.path, name, f.data)}}, nil
}

// Download fetches the template at a URL of --from. A file in a GitHub repository is fetched raw.
func (g *Generation) Download(ctx context.Context, address string) ([]byte, error) {
	if path, isGitHub := strings.CutPrefix(address, "https://github.com/"); isGitHub {
		if parts := strings.SplitN(path, "/", 4); len(parts) == 4 && parts[2] == "blob" {
			address = "https://github.com/" + strings.Join([]string{parts[0], parts[1], "raw", parts[3]}, "/")
		}
	}
	return g.resolver.store.download(ctx, address)
}
