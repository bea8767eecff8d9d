package fetch

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"path"
	"time"
)

const (
	attempts     = 3
	firstBackoff = 500 * time.Millisecond
	longestWait  = 30 * time.Second // for all the pauses of one request together
)

func (c *Client) retry(ctx context.Context, request Request, target *url.URL, etag string) (*Response, error) {
	task := c.progress.start("fetching " + path.Base(target.EscapedPath()))
	defer task.finish()
	var waited time.Duration
	for attempt := 1; ; attempt++ {
		response, err := c.attempt(ctx, request, target, etag, task)
		if err == nil || attempt == attempts || ctx.Err() != nil || !worthRetrying(err, request.Method, attempt) {
			return response, err
		}
		pause := firstBackoff << (attempt - 1)
		if limit, ok := errors.AsType[*RateLimitError](err); ok {
			pause = max(pause, limit.wait)
			task.rename("waiting " + pause.Round(time.Second).String() + " for the rate limit of " + target.Host)
		}
		waited += pause
		if waited > longestWait {
			return nil, err
		}
		if err := c.sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
}

func worthRetrying(err error, method string, attempt int) bool {
	if _, limited := errors.AsType[*RateLimitError](err); limited {
		return true
	}
	if method == http.MethodPost {
		return false // it may have taken effect
	}
	if _, stalled := errors.AsType[stallError](err); stalled {
		return attempt == 1
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return !lookup.IsNotFound
	}
	_, broken := errors.AsType[*net.OpError](err)
	return broken || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, errCutShort) ||
		HasStatus(err, http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout)
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
