// Package cluster reads a live cluster. It sends nothing but GET requests.
package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/matrix"
)

// timeLimit bounds one request, with the credential plugin that it may start.
const timeLimit = 8 * time.Second

// ErrNoKubeconfig means that neither the flags, KUBECONFIG nor ~/.kube/config name a cluster.
var ErrNoKubeconfig = errors.New("no kubeconfig names one")

// ErrForbidden means that RBAC does not let the user read something.
var ErrForbidden = errors.New("403 Forbidden")

var errNotFound = errors.New("404 Not Found")

// Options say which cluster is meant. The zero value follows KUBECONFIG and ~/.kube/config.
type Options struct {
	Kubeconfig string
	Overrides  clientcmd.ConfigOverrides // the context, the server and so on
}

// Cluster is an API server that has answered.
type Cluster struct {
	Version   matrix.Version
	Namespace string // where a client puts objects that name none

	server  *url.URL
	client  *http.Client
	answers sync.Map // by path; see getOnce
}

// Connect finds the cluster and asks for its version.
func Connect(ctx context.Context, options Options) (*Cluster, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules, rules.WarnIfAllMissing = options.Kubeconfig, nil, false
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &options.Overrides)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, ErrNoKubeconfig
	}
	c := &Cluster{}
	if err == nil {
		config.UserAgent = "compatctl"
		c.server, _, err = rest.DefaultServerUrlFor(config)
	}
	if err == nil {
		c.Namespace, _, err = loader.Namespace()
	}
	if err == nil {
		c.client, err = rest.HTTPClientFor(config)
	}
	if err != nil {
		return nil, kubeconfigError(err)
	}
	var info struct{ GitVersion string }
	if err := c.get(ctx, "/version", &info); err != nil {
		return nil, err
	}
	if c.Version, err = matrix.ParseVersion(info.GitVersion); err != nil {
		return nil, fmt.Errorf("the cluster at %s: %w", c.server.Redacted(), err)
	}
	return c, nil
}

// get decodes the JSON at a path. It gives up in time even if a credential plugin, which no context reaches, hangs.
func (c *Cluster) get(ctx context.Context, path string, into any) error {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	var body []byte
	done := make(chan error, 1)
	go func() {
		var err error
		body, err = c.read(ctx, path)
		done <- err
	}()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err == nil {
		err = json.Unmarshal(body, into)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no answer in time (the limit is %s)", timeLimit)
	}
	if err != nil {
		return fmt.Errorf("the cluster at %s: GET %s: %w", c.server.Redacted(), path, err)
	}
	return nil
}

func (c *Cluster) read(ctx context.Context, path string) ([]byte, error) {
	path, query, _ := strings.Cut(path, "?")
	address := c.server.JoinPath(path)
	address.RawQuery = query
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := c.client.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // without the URL, which the caller gives
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return limits.ReadAll(response.Body)
	case http.StatusNotFound:
		return nil, errNotFound
	case http.StatusForbidden:
		return nil, ErrForbidden
	}
	return nil, errors.New(response.Status)
}
