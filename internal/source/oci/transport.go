package oci

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"golang.org/x/net/publicsuffix"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/fetch"
)

// transport sends the requests for one registry through package fetch, for its cache, limits and retries.
// It passes only successes and 401 on to oras-go, which answers the latter with a login.
type transport struct {
	web        *fetch.Client
	host       string
	mayUseHTTP bool
	usesHTTP   atomic.Bool // HTTPS has been tried in vain
	listed     sync.Map    // the path of a list of tags to the *atomic.Int64 that counts the bytes of its pages
}

func newTransport(web *fetch.Client, host string, plainHTTP bool) *transport {
	return &transport{web: web, host: host, mayUseHTTP: plainHTTP || fetch.IsPrivate(&url.URL{Scheme: "http", Host: host})}
}

// contentPath matches the requests for content. All others are for a token, and are never cached.
var contentPath = regexp.MustCompile(`^/v2/.+/(manifests/[^/]+|blobs/[^/]+|tags/list)$`)

func (t *transport) RoundTrip(r *http.Request) (*http.Response, error) {
	request, err := t.translate(r)
	if err != nil {
		return nil, err
	}
	response, err := t.send(r, request)
	answer := &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: http.NoBody, Request: r}
	if refusal, is := errors.AsType[*fetch.StatusError](err); is && refusal.Status == http.StatusUnauthorized {
		answer.StatusCode = refusal.Status
		answer.Header.Set("Www-Authenticate", refusal.Challenge)
		return answer, nil
	}
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(r.URL.Path, "/tags/list") {
		count, _ := t.listed.LoadOrStore(r.URL.Path, new(atomic.Int64))
		if count.(*atomic.Int64).Add(int64(len(response.Body))) > limits.FileBytes {
			return nil, fmt.Errorf("its list of tags is %w", limits.ErrFileBytes)
		}
	}
	answer.Header.Set("Content-Type", ocispec.MediaTypeImageManifest) // the cache keeps none, and only a manifest needs one
	answer.Header.Set("Link", response.Link)
	answer.ContentLength = int64(len(response.Body))
	answer.Body = io.NopCloser(bytes.NewReader(response.Body))
	return answer, nil
}

func (t *transport) translate(r *http.Request) (fetch.Request, error) {
	request := fetch.Request{Method: r.Method, Header: r.Header.Clone(), NoCache: !contentPath.MatchString(r.URL.Path)}
	request.Header.Del("Authorization")
	isTrusted := isSameSite(t.host, r.URL.Host)
	if secret := r.Header.Get("Authorization"); secret != "" && isTrusted {
		request.Secret = http.Header{"Authorization": {secret}}
	}
	if r.Body != nil { // it holds a refresh token
		defer r.Body.Close()
		if !isTrusted || !fetch.IsPrivate(r.URL) {
			return request, errors.New("the registry asks for its credentials at " + r.URL.Scheme + "://" + r.URL.Host + ", and they are not sent there")
		}
		var err error
		if request.Body, err = io.ReadAll(r.Body); err != nil {
			return request, err
		}
	}
	if wanted := digest.Digest(path.Base(r.URL.Path)); wanted.Validate() == nil {
		request.Immutable = true
		request.Check = func(response *fetch.Response) error {
			if wanted.Algorithm().FromBytes(response.Body) != wanted {
				return errors.New("the download does not have its digest")
			}
			return nil
		}
	}
	return request, nil
}

// send tries HTTPS first, even where HTTP is allowed.
func (t *transport) send(r *http.Request, request fetch.Request) (*fetch.Response, error) {
	target := *r.URL
	if target.Scheme == "http" && target.Host == t.host && !t.usesHTTP.Load() {
		target.Scheme = "https"
		request.URL = target.String()
		response, err := t.web.Do(r.Context(), request)
		_, unreachable := errors.AsType[*net.OpError](err)
		if !errors.Is(err, http.ErrSchemeMismatch) && !errors.Is(err, fetch.ErrOffline) && (!unreachable || target.Port() != "") {
			return response, err
		}
		t.usesHTTP.Store(!t.web.Offline())
	}
	request.URL = r.URL.String()
	return t.web.Do(r.Context(), request)
}

// isSameSite reports whether the credentials for a registry may go to the token service that it names. That must be
// the registry itself or a host in its domain, as auth.docker.io is for registry-1.docker.io.
func isSameSite(registry, service string) bool {
	if strings.EqualFold(registry, service) {
		return true
	}
	domain := func(host string) string {
		name := strings.ToLower((&url.URL{Host: host}).Hostname())
		if _, err := netip.ParseAddr(name); err == nil {
			return ""
		}
		site, _ := publicsuffix.EffectiveTLDPlusOne(name) // empty for a name without a domain
		return site
	}
	return domain(registry) != "" && domain(registry) == domain(service)
}
