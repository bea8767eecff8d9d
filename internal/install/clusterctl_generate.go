package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// checkGenerate judges the template that clusterctl generate cluster would print: its objects for the
// management cluster, and what it configures for the workload cluster's version.
func (in *installer) checkGenerate(ctx context.Context) (*result.Report, error) {
	command := in.request.Command
	if err := in.readCluster(ctx); err != nil {
		// With a namespace and a template of its own, clusterctl works without the cluster.
		if command.Flag("target-namespace") == "" || command.Flag("from") == "" && !strings.Contains(command.Flag("infrastructure"), ":") {
			return nil, err
		}
		cause, _, _ := strings.Cut(err.Error(), "\n")
		in.notChecked("the cluster", cause)
	}
	namespace := "default"
	if in.live != nil {
		namespace = in.live.Namespace
	}
	generation, err := clusterctl.NewGeneration(ctx, in.request, namespace)
	if err != nil {
		return nil, err
	}
	template, err := in.template(ctx, generation, namespace)
	if err != nil {
		return nil, err
	}
	classes, err := in.missingClasses(ctx, generation, template)
	if err != nil {
		return nil, err
	}
	written, _ := generation.Lookup("KUBERNETES_VERSION")
	workload, err := matrix.ParseVersion(written)
	if err != nil {
		in.notChecked("the workload cluster's version", "neither --kubernetes-version nor KUBERNETES_VERSION gives one")
	}
	run, err := in.load(ctx, engine.Request{
		Sources: append([]*releases.Release{template}, classes...), Values: generation.Lookup,
		Settings: []any{&capi.Generation{Clusterctl: in.request.Client.Version, Workload: workload}},
		Command:  &engine.Command{Inspect: in.inspectGenerated},
	})
	if err != nil {
		return nil, err
	}
	return run.Judge()
}

// inspectGenerated takes the CRDs from the cluster. The command applies nothing, so a missing kind does not stop it.
func (in *installer) inspectGenerated(ctx context.Context, set *artifact.Set) (engine.Inspection, error) {
	seen := in.inspect(ctx, in.live, set, func(*artifact.Object) (delivery, bool) { return delivery{update: artifact.Untouched}, true }).seen
	var kinds []string
	for _, unserved := range seen.Unserved {
		kinds = append(kinds, unserved.Object.Show("apiVersion")+" "+unserved.Object.Show("kind"))
	}
	if len(kinds) > 0 {
		slices.Sort(kinds)
		seen.Unchecked = append(seen.Unchecked, result.Unchecked{
			What: "the fields of " + strings.Join(slices.Compact(kinds), ", "), Reason: "the cluster does not serve those kinds, so it could not take the output",
		})
	}
	seen.Unserved = nil
	return seen, nil
}

// template reads the template from wherever the command takes it.
func (in *installer) template(ctx context.Context, generation *clusterctl.Generation, namespace string) (*releases.Release, error) {
	command := in.request.Command
	from := command.Flag("from")
	switch {
	case strings.HasPrefix(from, "https://"), strings.HasPrefix(from, "http://"):
		data, err := generation.Download(ctx, from)
		return clusterctl.TemplateSource("the template at --from", data), err
	case from != "":
		source, err := in.open(ctx, strings.TrimPrefix(from, "file://"))
		if err != nil {
			return nil, err
		}
		if !source.Single {
			return nil, fmt.Errorf("--from: %s is not one file", source.Source)
		}
		data, err := source.Files[0].Read()
		return clusterctl.TemplateSource(source.Files[0].Path, data), err
	case command.Flag("from-config-map") == "":
		return generation.Template(ctx)
	case in.live == nil:
		return nil, errors.New("--from-config-map needs the cluster, which was not read")
	}
	name, key := command.Flag("from-config-map"), cmp.Or(command.Flag("from-config-map-key"), "template")
	data, err := in.live.Object(ctx, cluster.ConfigMaps, cmp.Or(command.Flag("from-config-map-namespace"), namespace), name)
	if err != nil || data == nil {
		return nil, fmt.Errorf("the ConfigMap %s: %w", name, cmp.Or(err, errors.New("the cluster does not have it")))
	}
	configMap, err := artifact.ParseLive(data)
	if err != nil || configMap.Node.Get("data", key) == nil {
		return nil, fmt.Errorf("the ConfigMap %s: %w", name, cmp.Or(err, errors.New("it has no key "+key)))
	}
	return clusterctl.TemplateSource(artifact.ClusterPath+"/"+name, []byte(configMap.Node.Text("data", key))), nil
}

// missingClasses fetches the template's classes that the cluster lacks, as clusterctl does.
func (in *installer) missingClasses(ctx context.Context, generation *clusterctl.Generation, template *releases.Release) ([]*releases.Release, error) {
	var sources []*releases.Release
	for _, class := range generation.Classes(template) {
		exists, known := in.hasClass(ctx, class)
		if exists {
			in.notChecked("the template's ClusterClass", "the cluster has it already, so clusterctl does not print it")
			continue
		}
		source, err := generation.Class(ctx, class)
		switch {
		case errors.Is(err, clusterctl.ErrNoClass) && !known:
			in.notChecked("the template's ClusterClass", err.Error()+", so the cluster must have it")
		case err != nil:
			return nil, err
		default:
			sources = append(sources, source)
		}
	}
	return sources, nil
}

// hasClass reports whether the cluster has a class, and whether that could be told.
func (in *installer) hasClass(ctx context.Context, class clusterctl.Class) (exists, known bool) {
	if in.live == nil {
		return false, false
	}
	_, group, _ := strings.Cut(capi.ClusterCRD, ".")
	data, err := in.live.Object(ctx, cluster.CRDs, "", "clusterclasses."+group)
	if data == nil {
		return false, err == nil
	}
	crd, err := artifact.ParseLive(data)
	if err != nil {
		return false, false
	}
	resource := cluster.Resource{APIVersion: group + "/" + storageOf(crd.Node).Storage, Name: "clusterclasses", Namespaced: true}
	data, err = in.live.Object(ctx, resource, class.Namespace, class.Name)
	return data != nil, err == nil
}
