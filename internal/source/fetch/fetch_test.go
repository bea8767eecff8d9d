package fetch

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/cache"
)

// rig is a client that notes its pauses and does not take them.
type rig struct {
	*Client

	pauses []time.Duration
}

func newRig(t *testing.T) *rig {
	r := &rig{Client: New(Options{Cache: cache.In(t.TempDir()), Stall: time.Minute})}
	r.sleep = func(_ context.Context, pause time.Duration) error {
		r.pauses = append(r.pauses, pause)
		return nil
	}
	return r
}

func serve(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func wantBody(t *testing.T, c *Client, address, want string) {
	t.Helper()
	if got, err := c.Get(t.Context(), address, nil); err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestRefusals(t *testing.T) {
	const now, second = "Thu, 01 Jan 2026 00:00:00 GMT", time.Second
	backoff := []time.Duration{second / 2, second}
	for _, test := range []struct {
		status        int
		headers, body string
		pauses        []time.Duration
		want          string
	}{
		{429, "Retry-After=3", "", []time.Duration{3 * second, 3 * second}, "resets at 2026-01-01 00:00:03 UTC"},
		{403, "Retry-After=20", "", []time.Duration{20 * second}, "in 20s"},
		{429, "Retry-After=Thu, 01 Jan 2026 00:10:00 GMT", "", nil, "in 10m0s"},
		{403, "X-Ratelimit-Remaining=0;X-Ratelimit-Reset=1767229200", "", nil, "resets at 2026-01-01 01:00:00 UTC, in 1h0m0s"},
		{429, "X-Ratelimit-Remaining=0;X-Ratelimit-Reset=1767225602", "", []time.Duration{2 * second, 2 * second}, "in 2s"},
		{403, "", `{"message":"You have exceeded a secondary rate limit"}`, nil, "try again in a minute"},
		{429, "", "", backoff, "gave no reset time"},
		{403, "X-Ratelimit-Remaining=9;X-Ratelimit-Reset=1767229200", `{"message":"No, hunter2"}`, nil, `403 Forbidden ("No, ***")`},
		{503, "", "<html>", backoff, "503 Service Unavailable"},
		{404, "", "", nil, "404 Not Found"},
		{304, "", "", nil, "304 Not Modified"},
		{206, "", "part", nil, "206 Partial Content"},
		{302, "Location=/again", "", nil, "limit of 10 redirects"},
		{200, "Content-Length=100", "short", backoff, "cut short after 5 bytes"},
		{200, "Content-Length=99999999999", "", nil, "limit of 64 MiB"},
	} {
		address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			for pair := range strings.SplitSeq("Date="+now+";"+test.headers, ";") {
				if name, value, found := strings.Cut(pair, "="); found {
					w.Header().Set(name, value)
				}
			}
			w.WriteHeader(test.status)
			fmt.Fprint(w, test.body)
		})
		r := newRig(t)
		_, err := r.Get(t.Context(), strings.Replace(address, "//", "//user:hunter2@", 1)+"/a?key=hunter2", http.Header{"Authorization": {"Bearer hunter2"}})
		if text := fmt.Sprint(err); !strings.HasPrefix(text, address+"/a: ") || !strings.Contains(text, test.want) || strings.Contains(text, "hunter2") {
			t.Errorf("%d %s: %v", test.status, test.headers, err)
		}
		if !slices.Equal(r.pauses, test.pauses) {
			t.Errorf("%d %s: paused for %v", test.status, test.headers, r.pauses)
		}
	}
}

func TestASecretStaysOnItsHost(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.FormValue("first"), ",", r.Header.Get("Private-Token"), ",", r.Header.Get("Accept"))
	})
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		next := other + "?first=" + r.Header.Get("Private-Token")
		if r.URL.Path == "/old" {
			next = "/new"
		}
		http.Redirect(w, r, next, http.StatusFound)
	})
	request := Request{URL: home + "/old", Header: http.Header{"Accept": {"bytes"}}, Secret: http.Header{"Private-Token": {"secret"}}}
	if got, err := newRig(t).Do(t.Context(), request); err != nil || string(got.Body) != "secret,,bytes" {
		t.Errorf("got %+v, %v", got, err)
	}
	request.Method = http.MethodPatch
	if _, err := newRig(t).Do(t.Context(), request); !strings.Contains(fmt.Sprint(err), "refused to redirect a write") {
		t.Error(err)
	}
}

func TestHTTPSIsNeverDowngraded(t *testing.T) {
	plain := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	server := httptest.NewTLSServer(http.RedirectHandler(plain, http.StatusFound))
	defer server.Close()
	r := newRig(t)
	r.transport = server.Client().Transport
	if _, err := r.Get(t.Context(), server.URL, nil); !strings.Contains(fmt.Sprint(err), "refused a redirect from https") {
		t.Error(err)
	}
}

func TestOrigins(t *testing.T) {
	home := &url.URL{Scheme: "https", Host: "a.example"}
	for text, same := range map[string]bool{"https://A.example:443/x": true, "https://b.a.example": false, "https://a.example:444": false, "http://a.example:443": false} {
		if other, _ := url.Parse(text); SameOrigin(home, other) != same {
			t.Errorf("%s: want %t", text, same)
		}
	}
}

func TestAnswersAreRevalidated(t *testing.T) {
	var text atomic.Value
	var sent atomic.Int32
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		etag := fmt.Sprintf("%q", text.Load())
		w.Header().Set("ETag", etag)
		switch {
		case text.Load() == "":
			http.NotFound(w, r)
		case r.Header.Get("If-None-Match") == etag:
			w.WriteHeader(http.StatusNotModified)
		default:
			sent.Add(1)
			fmt.Fprint(w, text.Load())
		}
	})
	online := newRig(t).Client
	offline := New(Options{Offline: true, Cache: online.cache})
	if _, err := offline.Get(t.Context(), address, nil); !errors.Is(err, ErrOffline) {
		t.Error(err)
	}
	for _, now := range []string{"one", "one", "two", "", "two"} {
		text.Store(now)
		for _, c := range []*Client{online, offline} {
			if got, err := c.Get(t.Context(), address, nil); string(got) != now || errors.Is(err, ErrNotFound) != (now == "") {
				t.Errorf("got %q, %v; want %q", got, err, now)
			}
		}
	}
	if sent.Load() != 3 {
		t.Errorf("the body was sent %d times", sent.Load())
	}
}

func TestAStallOrATrickleEnds(t *testing.T) {
	for name, begin := range map[string]func(http.ResponseWriter){
		"no headers": func(http.ResponseWriter) {},
		"a trickle": func(w http.ResponseWriter) {
			fmt.Fprint(w, "#")
			_ = http.NewResponseController(w).Flush()
		},
	} {
		r := newRig(t)
		r.stall = 50 * time.Millisecond
		_, err := r.Get(t.Context(), serve(t, func(w http.ResponseWriter, r *http.Request) {
			for ; r.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
				begin(w)
			}
		}), nil)
		if !errors.Is(err, stallError(r.stall)) || len(r.pauses) != 1 {
			t.Errorf("%s: %v after %v", name, err, r.pauses)
		}
	}
}

func TestTheSizeLimitCountsUnpackedBytes(t *testing.T) {
	var member bytes.Buffer
	packer := gzip.NewWriter(&member)
	_, _ = packer.Write(make([]byte, 1<<20))
	_ = packer.Close()
	for mebibytes, want := range map[int]error{64: nil, 65: limits.ErrFileBytes} {
		_, err := newRig(t).Do(t.Context(), Request{NoCache: true, URL: serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(bytes.Repeat(member.Bytes(), mebibytes))
		})})
		if !errors.Is(err, want) {
			t.Errorf("%d MiB: %v", mebibytes, err)
		}
	}
}

// Each answer waits until all the requests have come.
func TestRequestsRunInParallel(t *testing.T) {
	var arrived, clients sync.WaitGroup
	arrived.Add(connections)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		arrived.Done()
		arrived.Wait()
		_, _ = io.WriteString(w, r.URL.Path)
	})
	c := newRig(t).Client
	for i := range connections {
		clients.Go(func() { wantBody(t, c, fmt.Sprint(address, "/", i), fmt.Sprint("/", i)) })
	}
	clients.Wait()
}

func TestProgressIsErased(t *testing.T) {
	var screen strings.Builder
	if onTerminal(&screen) != nil {
		t.Error("progress would go to what is no terminal")
	}
	c := newRig(t).Client
	c.progress = &progress{out: &screen, width: 24}
	wantBody(t, c, serve(t, func(http.ResponseWriter, *http.Request) {})+"/a.yaml", "")
	const line = "0.0 MB, fetching a.yaml"
	if got := screen.String(); !strings.HasPrefix(got, "\r"+line+"\r") || !strings.HasSuffix(got, "\r"+strings.Repeat(" ", len(line))+"\r") {
		t.Errorf("wrote %q", got)
	}
}

func TestABadAnswerLeavesTheCacheAlone(t *testing.T) {
	const good, page = "a: 1\nb: 2\n", "<!DOCTYPE html><title>Sign in</title>"
	refuse := func(*Response) error { return errors.New("refused") }
	for _, bad := range []struct {
		head, body string
		check      func(*Response) error
	}{
		{"Content-Length: 1\r\n", "x", refuse},
		{"", page, nil},
		{"", good[:5], nil},
		{"Content-Length: 100\r\n", good, nil},
	} {
		var broken atomic.Bool
		address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if !broken.Load() {
				fmt.Fprint(w, good)
			} else if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
				fmt.Fprintf(connection, "HTTP/1.1 200 OK\r\nConnection: close\r\n%s\r\n%s", bad.head, bad.body)
				connection.Close()
			}
		})
		r := newRig(t)
		wantBody(t, r.Client, address, good)
		broken.Store(true)
		if _, err := r.Do(t.Context(), Request{URL: address, Check: bad.check}); err == nil && bad.body != page {
			t.Errorf("%q was accepted", bad.body)
		}
		r.offline = true
		wantBody(t, r.Client, address, good)
	}
}
