// Package helmrepo reads charts from a Helm repository: a web server with an index.yaml.
package helmrepo

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/helmhome"
	"github.com/compatctl/compatctl/internal/source/sourcename"
)

// Chart names a chart in a repository.
type Chart struct {
	Repository *url.URL // with a final slash
	Name       string
	Version    string // a version, a range, or empty
}

// ParseSource reads helm:URL/CHART[@VERSION]. A URL without a scheme has https.
func ParseSource(source string) (Chart, error) {
	text := strings.TrimPrefix(source, sourcename.Helm)
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	slash := strings.LastIndex(text, "/")
	name, version, hasVersion := strings.Cut(text[slash+1:], "@")
	repository, err := fetch.ParseURL(text[:slash])
	// The text may hold a password, so it is not repeated. A # in one would make the part before it pass for the host.
	if err != nil || name == "" || hasVersion && version == "" || strings.Contains(version, "@") || strings.Contains(text[:slash], "#") {
		return Chart{}, errors.New("a chart in a Helm repository is written helm:https://HOST/PATH/CHART[@VERSION]")
	}
	repository.Path += "/"
	if repository.RawPath != "" {
		repository.RawPath += "/"
	}
	return Chart{repository, name, version}, nil
}

// String returns the chart as a source, without any password.
func (c Chart) String() string {
	return strings.TrimSuffix(sourcename.Helm+fetch.Shown(c.Repository)+c.Name+"@"+c.Version, "@")
}

// Entry is one version of a chart in the index.
type Entry struct {
	Version string
	URL     *url.URL // of its archive, or in a registry; nil if the index gives none that can be read
	digest  string
}

// Client is safe for concurrent use. It serves one run: it reads each index only once.
type Client struct {
	web       *fetch.Client
	plainHTTP bool
	added     func() ([]helmhome.Repository, error)
	indexes   sync.Map // a repository's URL to its func() (*index, error)
}

// New returns a client. Without plainHTTP it uses http:// only on loopback.
func New(web *fetch.Client, plainHTTP bool) *Client {
	return &Client{web: web, plainHTTP: plainHTTP, added: sync.OnceValues(helmhome.Repositories)}
}

// Entries returns the versions of a chart in the order of the index. It is empty for a chart that the index lacks.
func (c *Client) Entries(ctx context.Context, chart Chart) ([]Entry, error) {
	read, _ := c.indexes.LoadOrStore(chart.Repository.String(), sync.OnceValues(func() (*index, error) {
		data, err := c.get(ctx, chart.Repository, chart.Repository.JoinPath("index.yaml"), fetch.Request{Check: isIndex})
		return newIndex(string(data)), err
	}))
	found, err := read.(func() (*index, error))()
	if err != nil {
		return nil, err
	}
	entries, err := found.entries(chart.Name, chart.Repository)
	if err != nil {
		return nil, fmt.Errorf("%sindex.yaml: %w", fetch.Shown(chart.Repository), err)
	}
	return entries, nil
}

func isIndex(response *fetch.Response) error {
	if start := strings.TrimSpace(string(response.Body[:min(len(response.Body), 256)])); strings.HasPrefix(start, "<") {
		return errors.New("the answer is a web page, not the index of a Helm repository")
	}
	return nil
}

// Download returns the archive of an entry, once it has the digest that the index gives.
func (c *Client) Download(ctx context.Context, chart Chart, entry Entry) ([]byte, error) {
	if entry.URL == nil {
		return nil, errors.New("the index gives no URL for it")
	}
	digest := strings.ToLower(strings.TrimPrefix(entry.digest, "sha256:"))
	hasDigest := len(digest) == 2*sha256.Size
	return c.get(ctx, chart.Repository, entry.URL, fetch.Request{Immutable: hasDigest, Check: func(response *fetch.Response) error {
		if hasDigest && fmt.Sprintf("%x", sha256.Sum256(response.Body)) != digest {
			return errors.New("the archive does not have the digest that the index gives: it is damaged, or was replaced")
		}
		return nil
	}})
}

// get sends the repository's credentials only to the repository's own server.
func (c *Client) get(ctx context.Context, repository, target *url.URL, request fetch.Request) ([]byte, error) {
	if !fetch.IsPrivate(target) && !c.plainHTTP {
		return nil, fmt.Errorf("%s: %w", fetch.Shown(target), fetch.ErrPlainHTTP)
	}
	if fetch.SameOrigin(repository, target) {
		var err error
		if request.Secret, err = c.credentials(repository); err != nil {
			return nil, err
		}
	}
	address := *target
	address.User = nil
	request.URL = address.String()
	response, err := c.web.Do(ctx, request)
	if fetch.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden) {
		return nil, fmt.Errorf("%w; give its credentials to \"helm repo add\", which stores them", err)
	}
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// credentials returns those in the URL, else those stored for the same URL, else nil.
func (c *Client) credentials(repository *url.URL) (http.Header, error) {
	if user := repository.User; user != nil {
		password, _ := user.Password()
		return basicAuth(user.Username(), password), nil
	}
	added, err := c.added()
	for _, each := range added {
		stored, invalid := fetch.ParseURL(each.URL)
		if invalid == nil && each.Username+each.Password != "" && fetch.SameOrigin(stored, repository) &&
			strings.Trim(stored.Path, "/") == strings.Trim(repository.Path, "/") {
			return basicAuth(each.Username, each.Password), nil
		}
	}
	return nil, err
}

func basicAuth(username, password string) http.Header {
	return http.Header{"Authorization": {"Basic " + base64.StdEncoding.EncodeToString([]byte(username+":"+password))}}
}
