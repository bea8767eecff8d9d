package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// ParallelReads is how many requests a caller should have under way at once.
const ParallelReads = 8

// Resource is a kind that a cluster serves.
type Resource struct {
	APIVersion string
	Kind       string
	Name       string // the plural, as in a URL
	Namespaced bool
}

// The resources that every server has, and that need no discovery.
var (
	CRDs       = Resource{"apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions", false}
	Secrets    = Resource{"v1", "Secret", "secrets", true}
	ConfigMaps = Resource{"v1", "ConfigMap", "configmaps", true}
)

func apiPath(apiVersion string) string {
	group, version, hasGroup := strings.Cut(apiVersion, "/")
	if !hasGroup {
		return "/api/" + url.PathEscape(apiVersion)
	}
	return "/apis/" + url.PathEscape(group) + "/" + url.PathEscape(version)
}

func (r Resource) path(namespace string) string {
	if r.Namespaced {
		return apiPath(r.APIVersion) + "/namespaces/" + url.PathEscape(namespace) + "/" + url.PathEscape(r.Name)
	}
	return apiPath(r.APIVersion) + "/" + url.PathEscape(r.Name)
}

// isPathSegment reports whether a name can stand in a URL. No object has one that cannot.
func isPathSegment(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/%")
}

// getOnce returns the JSON at a path, or nil if there is none. It asks for no path twice. Its errors do not name
// the path, since an object's name may be a user's value.
func (c *Cluster) getOnce(ctx context.Context, path string) ([]byte, error) {
	answer, _ := c.answers.LoadOrStore(path, sync.OnceValues(func() ([]byte, error) {
		var body json.RawMessage
		err := c.get(ctx, path, &body)
		if errors.Is(err, errNotFound) {
			return nil, nil
		}
		return body, errors.Unwrap(err)
	}))
	return answer.(func() ([]byte, error))()
}

// Object returns an object as JSON, or nil if the cluster does not have it.
func (c *Cluster) Object(ctx context.Context, r Resource, namespace, name string) ([]byte, error) {
	if !isPathSegment(name) || r.Namespaced && !isPathSegment(namespace) {
		return nil, nil
	}
	return c.getOnce(ctx, r.path(namespace)+"/"+url.PathEscape(name))
}

// Resources returns what the cluster serves in one API version, which may be nothing.
func (c *Cluster) Resources(ctx context.Context, apiVersion string) ([]Resource, error) {
	if slices.ContainsFunc(strings.SplitN(apiVersion, "/", 2), func(part string) bool { return !isPathSegment(part) }) {
		return nil, nil
	}
	data, err := c.getOnce(ctx, apiPath(apiVersion))
	var list struct{ Resources []Resource }
	if data != nil {
		err = json.Unmarshal(data, &list)
	}
	if err == nil && len(list.Resources) == 0 {
		// Every server has the core API. One that hides it would seem to serve nothing at all.
		if apiVersion == "v1" {
			return nil, errors.New("it does not list its APIs")
		}
		_, err = c.Resources(ctx, "v1")
	}
	resources := slices.DeleteFunc(list.Resources, func(r Resource) bool { return strings.Contains(r.Name, "/") })
	for i := range resources {
		resources[i].APIVersion = apiVersion
	}
	return resources, err
}

// APIVersions returns each GROUP/VERSION and GROUP/VERSION/KIND that the cluster serves, sorted. As Helm does,
// it leaves out the kinds of an API that does not answer.
func (c *Cluster) APIVersions(ctx context.Context) ([]string, error) {
	if _, err := c.Resources(ctx, "v1"); err != nil {
		return nil, err
	}
	var list struct {
		Groups []struct {
			Versions []struct{ GroupVersion string }
		}
	}
	if err := c.get(ctx, "/apis", &list); err != nil {
		return nil, errors.Unwrap(err)
	}
	names := []string{"v1"}
	for _, group := range list.Groups {
		for _, version := range group.Versions {
			names = append(names, version.GroupVersion)
		}
	}
	served := make([][]Resource, len(names))
	var readers errgroup.Group
	readers.SetLimit(ParallelReads)
	for i, name := range names {
		readers.Go(func() error {
			served[i], _ = c.Resources(ctx, name)
			return ctx.Err()
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	for _, r := range slices.Concat(served...) {
		names = append(names, r.APIVersion+"/"+r.Kind)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
