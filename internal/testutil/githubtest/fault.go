package githubtest

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"
)

// Kind is a way to fail.
type Kind string

// The ways to fail.
const (
	RateLimit Kind = "rate-limit" // 403, until resetTime
	Throttle  Kind = "throttle"   // 429, with Retry-After: 0
	Broken    Kind = "broken"     // 502
	Stall     Kind = "stall"      // the headers, and then nothing
	Truncate  Kind = "truncate"   // half of the promised body
	Endless   Kind = "endless"    // a body without end
	Empty     Kind = "empty"      // 200 without a body
	SignIn    Kind = "sign-in"    // 200 with a web page, as a private Enterprise server gives
)

// resetTime is when RateLimit says that it lifts.
const resetTime = "2100-01-01 00:00:00 UTC"

// Fault makes requests fail.
type Fault struct {
	Kind  Kind
	Match string // a part of Request.String; empty for every request
	Times int    // 0 for ever
}

// Fail adds a fault. The first that matches a request applies.
func (s *Server) Fail(fault Fault) {
	defer s.lock()()
	s.faults = append(s.faults, &fault)
}

func tokenOf(r *http.Request) string {
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token
}

// observe records each request, runs next under the lock, and sends its answer through any fault.
func (s *Server) observe(kind string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		request := Request{Method: r.Method, Path: r.URL.Path, Body: string(body), Kind: kind, Token: tokenOf(r)}
		if strings.HasPrefix(r.URL.Path, "/api/v3/") {
			request.Kind = "api"
		}
		answer := httptest.NewRecorder()
		s.mu.Lock()
		s.requests = append(s.requests, request)
		fault := s.takeFault(request)
		if fault == "" || fault == Truncate {
			next.ServeHTTP(answer, r)
		}
		s.mu.Unlock()
		s.send(w, r, answer, fault)
	})
}

func (s *Server) takeFault(request Request) Kind {
	for i, fault := range s.faults {
		if strings.Contains(request.String(), fault.Match) {
			if fault.Times--; fault.Times == 0 {
				s.faults = append(s.faults[:i], s.faults[i+1:]...)
			}
			return fault.Kind
		}
	}
	return ""
}

func (s *Server) send(w http.ResponseWriter, r *http.Request, answer *httptest.ResponseRecorder, fault Kind) {
	switch fault {
	case RateLimit:
		reset, _ := time.Parse("2006-01-02 15:04:05 MST", resetTime)
		w.Header().Set("X-Ratelimit-Remaining", "0")
		w.Header().Set("X-Ratelimit-Reset", strconv.FormatInt(reset.Unix(), 10))
		refuse(w, http.StatusForbidden, "API rate limit exceeded")
	case Throttle:
		w.Header().Set("Retry-After", "0")
		refuse(w, http.StatusTooManyRequests, "You have exceeded a secondary rate limit")
	case Broken:
		refuse(w, http.StatusBadGateway, "Server Error")
	case Stall:
		_ = http.NewResponseController(w).Flush()
		select {
		case <-r.Context().Done():
		case <-s.closed:
		}
	case Endless:
		for chunk, err := bytes.Repeat([]byte("# more\n"), 1<<14), error(nil); err == nil; {
			_, err = w.Write(chunk)
		}
	case Empty:
	case SignIn:
		_, _ = io.WriteString(w, "<!DOCTYPE html><title>Sign in</title>")
	default:
		body := answer.Body.Bytes()
		maps.Copy(w.Header(), answer.Header())
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		w.WriteHeader(answer.Code)
		if fault == Truncate {
			body = body[:len(body)/2]
		}
		_, _ = w.Write(body)
	}
}
