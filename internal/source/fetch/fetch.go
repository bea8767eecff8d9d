// Package fetch is compatctl's HTTP client. Every request is bounded in time, size and retries,
// a secret goes only to the host that it was given for, and answers are cached and revalidated.
package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/compatctl/compatctl/internal/source/cache"
)

const (
	// TimeoutVariable names the environment variable that sets how long a server may stall.
	TimeoutVariable = "COMPATCTL_HTTP_TIMEOUT"

	defaultStall = 10 * time.Second
	connections  = 8
)

// Options configure a Client. The zero value is online and silent, and uses the user's cache.
type Options struct {
	Offline  bool
	Progress io.Writer     // gets a status line, but only if it is a terminal
	Cache    *cache.Cache  // default: cache.Default
	Stall    time.Duration // how long a server may send almost no data; default: TimeoutVariable, else 10 s
}

// Client is safe for concurrent use, and limits how many requests run at once.
type Client struct {
	offline  bool
	cache    *cache.Cache
	stall    time.Duration
	invalid  error // a fault in the environment, reported when the network is needed
	progress *progress
	slots    chan struct{}
	bigSlot  chan struct{}

	// Tests replace these.
	sleep     func(context.Context, time.Duration) error
	transport http.RoundTripper
}

// New returns a client. It touches neither the disk nor the network.
func New(options Options) *Client {
	c := &Client{
		offline: options.Offline, cache: options.Cache, stall: options.Stall, progress: onTerminal(options.Progress),
		slots: make(chan struct{}, connections), bigSlot: make(chan struct{}, 1), sleep: sleep,
	}
	if c.cache == nil {
		c.cache = cache.Default()
	}
	if c.stall == 0 {
		text := cmp.Or(os.Getenv(TimeoutVariable), defaultStall.String())
		c.stall, _ = time.ParseDuration(text)
		if c.stall <= 0 {
			c.invalid = fmt.Errorf("%s: %q is not a duration such as 30s", TimeoutVariable, text)
		}
	}
	return c
}

// Offline reports whether the client answers from the cache alone.
func (c *Client) Offline() bool { return c.offline }

// Request says what to fetch. Only URL is required.
type Request struct {
	URL     string
	Method  string // default GET; no other is cached
	Header  http.Header
	Secret  http.Header // sent to the URL's own scheme, host and port only, and over plain HTTP only to loopback
	Body    []byte
	NoCache bool
	// Immutable says that Check verifies a digest, so a cached answer that passes it needs no request.
	Immutable bool
	// Check may refuse an answer, which is then not cached. Get and Do return its error.
	Check func(*Response) error
	// StopAt may end the request at a redirect, whose path is then the answer's body.
	StopAt func(*url.URL) bool
}

// Response is a successful answer.
type Response struct {
	Body []byte // the caller must not change it
	Link string // the Link header
	HTML bool   // the server called it a web page

	etag      string
	unchanged bool
	unframed  bool // only the end of the connection marked the end of the body
}

// Get returns the body at a URL. secret may be nil; see Request.Secret.
func (c *Client) Get(ctx context.Context, address string, secret http.Header) ([]byte, error) {
	response, err := c.Do(ctx, Request{URL: address, Secret: secret})
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// Do makes a request. An error starts with the URL, and may match ErrNotFound, ErrOffline,
// *StatusError, *RateLimitError or limits.Error.
func (c *Client) Do(ctx context.Context, request Request) (*Response, error) {
	target, err := ParseURL(request.URL)
	if err != nil {
		return nil, err
	}
	request.Method = cmp.Or(request.Method, http.MethodGet)
	store := c.cache
	if request.NoCache || request.Method != http.MethodGet {
		store = &cache.Cache{}
	}
	var response *Response
	if c.offline {
		response, err = fromCache(store, request)
	} else {
		response, err = c.revalidate(ctx, store, request, target)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Shown(target), err)
	}
	return response, nil
}

func fromCache(store *cache.Cache, request Request) (*Response, error) {
	entry, found := store.Get(request.URL)
	if found && entry.Missing {
		return nil, fmt.Errorf("%w when last asked, and --offline does not ask again", ErrNotFound)
	}
	response := &Response{Body: entry.Body, Link: entry.Link}
	if !found || request.check(response) != nil {
		return nil, ErrOffline
	}
	return response, nil
}

// revalidate always asks the server, since maintainers replace files after publishing.
// It trusts only an ETag: Last-Modified counts in seconds, and can miss a quick replacement.
func (c *Client) revalidate(ctx context.Context, store *cache.Cache, request Request, target *url.URL) (*Response, error) {
	if c.invalid != nil {
		return nil, c.invalid
	}
	entry, _ := store.Get(request.URL)
	if request.Immutable {
		if cached := (&Response{Body: entry.Body}); request.check(cached) == nil {
			return cached, nil
		}
		entry = cache.Entry{}
	}
	response, err := c.retry(ctx, request, target, entry.ETag)
	if errors.Is(err, ErrNotFound) && !entry.Missing {
		store.Put(request.URL, cache.Entry{Missing: true})
	}
	if err != nil {
		return nil, err
	}
	if response.unchanged {
		response.Body = entry.Body
		response.etag = entry.ETag
		response.Link = cmp.Or(response.Link, entry.Link)
	}
	if err := request.check(response); err != nil {
		if response.unchanged { // else the entry is still the last good answer
			store.Drop(request.URL)
		}
		return nil, err
	}
	if response.isCutFrom(entry) {
		return nil, fmt.Errorf("%w after %d bytes", errCutShort, len(response.Body))
	}
	replacesFile := len(entry.Body) > 0 && isWebPage(response.Body) && !isWebPage(entry.Body)
	if !replacesFile && (!response.unchanged || response.Link != entry.Link) {
		store.Put(request.URL, cache.Entry{ETag: response.etag, Link: response.Link, Body: response.Body})
	}
	return response, nil
}

// isCutFrom reports whether an answer is only the start of the cached one, and nothing shows that it is complete.
func (r *Response) isCutFrom(entry cache.Entry) bool {
	isStart := len(r.Body) < len(entry.Body) && bytes.HasPrefix(entry.Body, r.Body)
	return isStart && (r.etag == entry.ETag && r.etag != "" || r.unframed && r.etag == "")
}

// isWebPage reports whether a body is HTML, such as a proxy's sign-in page, whatever type the server gave it.
func isWebPage(body []byte) bool { return strings.HasPrefix(http.DetectContentType(body), "text/html") }

func (r Request) check(response *Response) error {
	if r.Check == nil {
		return nil
	}
	return r.Check(response)
}

// ParseURL reads an http or https URL. Its error does not repeat the text, which may hold a password.
func ParseURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return nil, errors.New("not a URL such as https://host/path")
	}
	return parsed, nil
}

// Shown returns a URL without the parts that may hold a credential.
func Shown(u *url.URL) string { return u.Scheme + "://" + u.Host + u.EscapedPath() }
