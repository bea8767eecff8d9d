package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/compatctl/compatctl/internal/limits"
)

const (
	redirects    = 10
	longestFetch = 10 * time.Minute
	chunkBytes   = 16 << 10 // a server that takes longer than the stall limit over one chunk has stalled
	bigBytes     = 8 << 20  // only one body at a time may grow past this, which bounds memory
)

var errTooSlow = fmt.Errorf("timed out: the download took longer than the limit of %s", longestFetch)

// attempt makes a request once, through its redirects, and reads the whole answer.
func (c *Client) attempt(ctx context.Context, request Request, target *url.URL, etag string, task *task) (*Response, error) {
	if err := acquire(ctx, c.slots); err != nil {
		return nil, err
	}
	defer func() { <-c.slots }()
	ctx, stop := context.WithTimeoutCause(ctx, longestFetch, errTooSlow)
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	t := transfer{Client: c, task: task, watchdog: time.AfterFunc(c.stall, func() { cancel(stallError(c.stall)) })}
	defer t.watchdog.Stop()

	response, err := t.run(ctx, request, target, etag)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return response, nil
}

func acquire(ctx context.Context, slots chan<- struct{}) error {
	select {
	case slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

type transfer struct {
	*Client

	task     *task
	watchdog *time.Timer
}

func (t transfer) run(ctx context.Context, request Request, target *url.URL, etag string) (*Response, error) {
	answer, err := t.follow(ctx, request, target, etag)
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	response := &Response{
		Link: answer.Header.Get("Link"), etag: answer.Header.Get("ETag"),
		HTML:      strings.HasPrefix(answer.Header.Get("Content-Type"), "text/html"),
		unchanged: answer.StatusCode == http.StatusNotModified && etag != "",
		unframed:  answer.ContentLength < 0 && len(answer.TransferEncoding) == 0 && answer.ProtoMajor == 1 && !answer.Uncompressed,
	}
	switch next := redirectOf(answer); {
	case next != nil:
		return &Response{Body: []byte(next.Path)}, nil
	case response.unchanged:
		return response, nil
	case answer.StatusCode != http.StatusOK && answer.StatusCode != http.StatusCreated:
		return nil, refusal(answer, request.Secret)
	case answer.ContentLength > limits.FileBytes:
		return nil, limits.ErrFileBytes
	}
	response.Body, err = t.read(ctx, answer.Body)
	return response, err
}

// follow takes the redirects itself: net/http would pass a secret to another port or a subdomain,
// and turn a write to a renamed repository into a read.
func (t transfer) follow(ctx context.Context, request Request, first *url.URL, etag string) (*http.Response, error) {
	client := http.Client{Transport: t.transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	target := first
	for range redirects {
		hop, err := http.NewRequestWithContext(ctx, request.Method, target.String(), bytes.NewReader(request.Body))
		if err != nil {
			return nil, Cause(err)
		}
		maps.Copy(hop.Header, request.Header)
		hop.Header.Set("User-Agent", "compatctl")
		if etag != "" {
			hop.Header.Set("If-None-Match", etag)
		}
		if SameOrigin(target, first) && IsPrivate(target) {
			maps.Copy(hop.Header, request.Secret)
		}
		answer, err := client.Do(hop)
		if err != nil {
			return nil, Cause(err)
		}
		next := redirectOf(answer)
		if next == nil || request.StopAt != nil && request.StopAt(next) {
			return answer, nil
		}
		_ = answer.Body.Close()
		switch {
		case target.Scheme == "https" && next.Scheme != "https":
			return nil, fmt.Errorf("refused a redirect from https to %s://%s", next.Scheme, next.Host)
		case request.Method != http.MethodGet && !SameOrigin(next, first):
			return nil, fmt.Errorf("refused to redirect a write to %s", next.Host)
		}
		target = next
		t.watchdog.Reset(t.stall)
	}
	return nil, fmt.Errorf("more than the limit of %d redirects", redirects)
}

// redirectOf returns where an answer leads, or nil.
func redirectOf(answer *http.Response) *url.URL {
	next, err := answer.Location()
	if err != nil || answer.StatusCode/100 != 3 || answer.StatusCode == http.StatusNotModified {
		return nil
	}
	return next
}

func (t transfer) read(ctx context.Context, body io.Reader) ([]byte, error) {
	var chunks [][]byte
	for size := 0; ; size += chunkBytes {
		if size == bigBytes {
			t.watchdog.Stop()
			if err := acquire(ctx, t.bigSlot); err != nil {
				return nil, err
			}
			defer func() { <-t.bigSlot }()
		}
		t.watchdog.Reset(t.stall)
		chunk, err := readChunk(body)
		chunks = append(chunks, chunk)
		t.task.advance(len(chunk))
		switch {
		case size+len(chunk) > limits.FileBytes:
			return nil, limits.ErrFileBytes
		case errors.Is(err, io.EOF):
			return bytes.Join(chunks, nil), nil
		case err != nil:
			return nil, fmt.Errorf("%w after %d bytes", errCutShort, size+len(chunk))
		}
	}
}

// readChunk differs from io.ReadFull in that it tells the end of a body from a broken connection.
func readChunk(body io.Reader) ([]byte, error) {
	chunk := make([]byte, chunkBytes)
	filled := 0
	for filled < chunkBytes {
		n, err := body.Read(chunk[filled:])
		filled += n
		if err != nil {
			return chunk[:filled], err
		}
	}
	return chunk, nil
}

// Cause strips the URL that net/http puts in an error, since its query may hold a signature.
func Cause(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// SameOrigin reports whether both URLs have the same scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

// IsPrivate reports whether what is sent to a URL is hidden from the network: https, or loopback.
func IsPrivate(u *url.URL) bool {
	address, err := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || u.Hostname() == "localhost" || err == nil && address.IsLoopback()
}
