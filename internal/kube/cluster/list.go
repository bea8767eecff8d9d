package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/limits"
)

const (
	pageTimeLimit = time.Minute
	pageTries     = 4
	// mostPages ends the listing of a server that never stops sending.
	mostPages = 20_000
	// onlyMetadata asks for objects without their spec, status and data. A server that cannot do that sends all.
	onlyMetadata = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1, application/json"
)

// Query says which objects of a resource are listed. The zero value is all of them, in full.
type Query struct {
	Namespace    string // empty for all
	Selector     string // of labels
	OnlyMetadata bool
	PageSize     int // small for large objects; 0 stands for 250
}

// Metadata is what every object has.
type Metadata struct {
	Name, Namespace, UID string
	Labels, Annotations  map[string]string
	ManagedFields        []FieldManager
	OwnerReferences      []struct{ Kind, Name string }
}

// FieldManager is a client that has written an object.
type FieldManager struct {
	Manager, Operation, APIVersion, Subresource string
	Time                                        string // in UTC, so that it sorts as text
}

// List decodes the objects of a resource page by page, so that only one page is in memory, and calls each for every one.
// A resource that the cluster does not have has no objects. An error names neither the server nor any object.
func List[T any](ctx context.Context, c *Cluster, r Resource, q Query, each func(*T)) error {
	address := c.server.JoinPath(apiPath(r.APIVersion), r.Name)
	if q.Namespace != "" {
		address = c.server.JoinPath(r.path(q.Namespace))
	}
	parameters := url.Values{"limit": {strconv.Itoa(cmp.Or(q.PageSize, 250))}}
	if q.Selector != "" {
		parameters.Set("labelSelector", q.Selector)
	}
	for range mostPages {
		address.RawQuery = parameters.Encode()
		body, err := c.page(ctx, address, q)
		if errors.Is(err, errNotFound) && !parameters.Has("continue") {
			return nil
		}
		if err != nil {
			return err
		}
		var page struct {
			Metadata struct{ Continue string }
			Items    []T
		}
		if json.Unmarshal(body, &page) != nil { // its message could quote a value
			return errors.New("the answer is not a list of such objects")
		}
		for i := range page.Items {
			each(&page.Items[i])
		}
		if page.Metadata.Continue == "" {
			return nil
		}
		if page.Metadata.Continue == parameters.Get("continue") {
			break
		}
		parameters.Set("continue", page.Metadata.Continue)
	}
	return errors.New("the list does not end")
}

// page reads one page, and waits as long as a busy server asks it to.
func (c *Cluster) page(ctx context.Context, address *url.URL, q Query) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, pageTimeLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	if q.OnlyMetadata {
		request.Header.Set("Accept", onlyMetadata)
	}
	for try := 1; ; try++ {
		response, err := c.client.Do(request)
		if err != nil {
			return nil, errors.Unwrap(err) // without the URL
		}
		body, err := limits.ReadAll(response.Body)
		response.Body.Close()
		switch status := response.StatusCode; {
		case status == http.StatusOK:
			return body, err
		case status == http.StatusNotFound:
			return nil, errNotFound
		case status == http.StatusForbidden:
			return nil, ErrForbidden
		case status != http.StatusTooManyRequests || try == pageTries:
			return nil, errors.New(response.Status)
		}
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		select {
		case <-time.After(time.Duration(max(seconds, 1)) * time.Second):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Group returns the resource's API group, which is empty for the core API.
func (r Resource) Group() string {
	if group, _, has := strings.Cut(r.APIVersion, "/"); has {
		return group
	}
	return ""
}

// String returns the resource as kubectl and RBAC name it, such as ingresses.networking.k8s.io.
func (r Resource) String() string { return strings.TrimSuffix(r.Name+"."+r.Group(), ".") }

// Discovery is what a cluster says of its APIs.
type Discovery struct {
	// Served holds each resource in each of its versions.
	Served []Resource
	// Stored holds each resource that users can write and list, once, in the most preferred version that has it.
	Stored []Resource
	// Silent holds the API versions that did not answer, with the cause.
	Silent map[string]error
}

// discovered is a resource with what can be done to it.
type discovered struct {
	Resource

	Verbs []string
}

// Discover asks the cluster for all its APIs.
func (c *Cluster) Discover(ctx context.Context) (*Discovery, error) {
	var discovery struct {
		Groups []struct {
			Versions []struct{ GroupVersion string } // the preferred one first
		}
	}
	if err := c.get(ctx, "/apis", &discovery); err != nil {
		return nil, err
	}
	apiVersions := []string{"v1"}
	for _, group := range discovery.Groups {
		for _, version := range group.Versions {
			apiVersions = append(apiVersions, version.GroupVersion)
		}
	}
	served, failures := make([][]discovered, len(apiVersions)), make([]error, len(apiVersions))
	var readers errgroup.Group
	readers.SetLimit(ParallelReads)
	for i, apiVersion := range apiVersions {
		readers.Go(func() error {
			served[i], failures[i] = c.discoverIn(ctx, apiVersion)
			return ctx.Err()
		})
	}
	if err := cmp.Or(readers.Wait(), failures[0]); err != nil {
		return nil, fmt.Errorf("the cluster at %s: its list of APIs: %w", c.server.Redacted(), err)
	}
	found := &Discovery{Silent: map[string]error{}}
	seen := map[string]bool{}
	for i, apiVersion := range apiVersions {
		if failures[i] != nil {
			found.Silent[apiVersion] = failures[i]
		}
		for _, r := range served[i] {
			r.APIVersion = apiVersion
			found.Served = append(found.Served, r.Resource)
			if !seen[r.String()] && slices.Contains(r.Verbs, "list") && slices.Contains(r.Verbs, "patch") {
				seen[r.String()] = true
				found.Stored = append(found.Stored, r.Resource)
			}
		}
	}
	return found, nil
}

// discoverIn returns the resources of one API version, without their subresources.
func (c *Cluster) discoverIn(ctx context.Context, apiVersion string) ([]discovered, error) {
	var list struct{ Resources []discovered }
	if err := c.get(ctx, apiPath(apiVersion), &list); err != nil {
		return nil, errors.Unwrap(err)
	}
	return slices.DeleteFunc(list.Resources, func(r discovered) bool { return !isPathSegment(r.Name) }), nil
}
