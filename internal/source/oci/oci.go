// Package oci reads charts from OCI registries. It is the only importer of oras-go, whose requests it sends through
// package fetch.
package oci

import (
	"context"
	_ "crypto/sha256" // the digests of go-digest
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/sourcename"
)

const (
	chartLayer = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	mostTags   = 100_000
	mostPages  = 1_000
)

// Reference names an artifact in a registry.
type Reference struct {
	Host, Path string
	Version    string // a tag or a range; may be empty
	Digest     string // may be empty
}

// ParseSource reads oci://HOST/PATH[:VERSION][@DIGEST].
func ParseSource(source string) (Reference, error) {
	var r Reference
	host, rest, _ := strings.Cut(strings.TrimPrefix(source, sourcename.OCI), "/")
	rest, r.Digest, _ = strings.Cut(rest, "@")
	r.Path, r.Version, _ = strings.Cut(rest, ":")
	r.Host = host
	checked := registry.Reference{Registry: r.Host, Repository: r.Path, Reference: r.Digest}
	if checked.ValidateRegistry() != nil || checked.ValidateRepository() != nil || r.Digest != "" && checked.ValidateReferenceAsDigest() != nil {
		// The text may hold a password, so it is not repeated.
		return Reference{}, errors.New("a chart in a registry is written oci://HOST/PATH[:VERSION] or oci://HOST/PATH@sha256:DIGEST, with PATH in lower case")
	}
	return r, nil
}

// String returns the reference as a source.
func (r Reference) String() string {
	text := sourcename.OCI + r.Host + "/" + r.Path
	if r.Version != "" {
		text += ":" + r.Version
	}
	if r.Digest != "" {
		text += "@" + r.Digest
	}
	return text
}

// IsTag reports whether Version is a tag, and not empty or a range.
func (r Reference) IsTag() bool {
	isWildcard := strings.HasSuffix(strings.ToLower(r.Version), ".x")
	return !isWildcard && registry.Reference{Reference: r.tag()}.ValidateReferenceAsTag() == nil
}

// A tag cannot hold a +, so Helm writes _ for it.
func (r Reference) tag() string { return strings.ReplaceAll(r.Version, "+", "_") }

// Client is safe for concurrent use. It serves one run: it lists the tags of a repository only once.
type Client struct {
	web       *fetch.Client
	plainHTTP bool
	logins    logins
	hosts     sync.Map // a registry's host to its *auth.Client
	tags      sync.Map // HOST/PATH to its func() ([]string, error)
}

// New returns a client. Without plainHTTP it falls back to HTTP only on loopback.
func New(web *fetch.Client, plainHTTP bool) *Client { return &Client{web: web, plainHTTP: plainHTTP} }

func (c *Client) repository(r Reference) *remote.Repository {
	reference := registry.Reference{Registry: r.Host, Repository: r.Path}
	t := newTransport(c.web, reference.Host(), c.plainHTTP)
	client, _ := c.hosts.LoadOrStore(r.Host, &auth.Client{Client: &http.Client{Transport: t}, Cache: auth.NewCache(), Credential: c.logins.find})
	return &remote.Repository{Client: client.(*auth.Client), Reference: reference, PlainHTTP: t.mayUseHTTP}
}

// Versions returns the tags of a repository, with + for _.
func (c *Client) Versions(ctx context.Context, r Reference) ([]string, error) {
	list, _ := c.tags.LoadOrStore(r.Host+"/"+r.Path, sync.OnceValues(func() ([]string, error) {
		var versions []string
		pages := 0
		err := c.repository(r).Tags(ctx, "", func(tags []string) error {
			for _, tag := range tags {
				versions = append(versions, strings.ReplaceAll(tag, "_", "+"))
			}
			pages++
			if len(versions) > mostTags || pages > mostPages {
				return limits.Error(fmt.Sprintf("it has more than the limit of %d tags, or of %d pages of them", mostTags, mostPages))
			}
			return nil
		})
		return versions, explain(r, err)
	}))
	return list.(func() ([]string, error))()
}

// Pull returns the archive in an artifact: the chart, or else its only layer that is a .tar.gz.
func (c *Client) Pull(ctx context.Context, r Reference) ([]byte, error) {
	data, err := c.pull(ctx, r)
	return data, explain(r, err)
}

func (c *Client) pull(ctx context.Context, r Reference) ([]byte, error) {
	repository := c.repository(r)
	name := r.Digest
	if name == "" {
		name = r.tag()
	}
	descriptor, body, err := repository.FetchReference(ctx, name)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	text, err := content.ReadAll(body, descriptor)
	if err != nil {
		return nil, err
	}
	var manifest ocispec.Manifest
	if json.Unmarshal(text, &manifest) != nil {
		return nil, errors.New("the answer is not a registry's; is a proxy or a sign-in page in the way?")
	}
	layer, err := archiveLayer(manifest)
	if err != nil {
		return nil, err
	}
	return content.FetchAll(ctx, repository.Blobs(), layer)
}

func archiveLayer(manifest ocispec.Manifest) (ocispec.Descriptor, error) {
	layers := manifest.Layers
	i := slices.IndexFunc(layers, func(layer ocispec.Descriptor) bool { return layer.MediaType == chartLayer })
	isImage := strings.Contains(manifest.Config.MediaType, "image")
	if i < 0 && len(layers) == 1 && strings.HasSuffix(layers[0].MediaType, "gzip") && !isImage {
		i = 0
	}
	switch {
	case i < 0:
		return ocispec.Descriptor{}, errors.New("it holds no chart; is it a container image?")
	case layers[i].Digest.Validate() != nil:
		return ocispec.Descriptor{}, errors.New("its manifest gives no valid digest")
	case layers[i].Size > limits.FileBytes:
		return ocispec.Descriptor{}, limits.ErrFileBytes
	}
	return layers[i], nil
}

// explain adds what the user can do about an error.
func explain(r Reference, err error) error {
	if err == nil {
		return nil
	}
	refusal, isRefusal := errors.AsType[*errcode.ErrorResponse](err)
	switch {
	case errors.Is(err, auth.ErrBasicCredentialNotFound), isRefusal && refusal.StatusCode == http.StatusUnauthorized,
		fetch.HasStatus(err, http.StatusForbidden):
		return fmt.Errorf("%w; if it exists, run: helm registry login %s", ErrDenied, r.Host)
	case errors.Is(err, http.ErrSchemeMismatch):
		return fetch.ErrPlainHTTP
	}
	return fetch.Cause(err)
}

// ErrDenied is the cause when a registry refuses a request. Most answer so for a repository that does not exist, too.
var ErrDenied = errors.New("the registry denies access to it")
