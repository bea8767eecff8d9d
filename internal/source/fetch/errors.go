package fetch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	// ErrNotFound means that the server said 404 or 410; offline, that it did so when last asked.
	ErrNotFound = errors.New("not found")
	// ErrOffline means that the answer would need the network.
	ErrOffline = errors.New("needs the network: it is not in the cache, and --offline is set")
	// ErrPlainHTTP means that a server which is not on loopback offers no HTTPS.
	ErrPlainHTTP = errors.New("it is served over plain HTTP, which only --plain-http allows")

	errCutShort = errors.New("the download was cut short")
)

// StatusError is a refusal other than a rate limit.
type StatusError struct {
	Status    int
	Message   string // the server's own words, if it gave any in JSON
	Challenge string // the WWW-Authenticate header
}

func (e *StatusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("the server answered %d %s", e.Status, http.StatusText(e.Status)))
	if e.Message != "" && e.Message != http.StatusText(e.Status) {
		text += fmt.Sprintf(" (%q)", e.Message)
	}
	return text
}

// Is makes 404 and 410 match ErrNotFound.
func (e *StatusError) Is(target error) bool {
	return target == ErrNotFound && (e.Status == http.StatusNotFound || e.Status == http.StatusGone)
}

// HasStatus reports whether err is a StatusError with one of these codes.
func HasStatus(err error, codes ...int) bool {
	refusal, ok := errors.AsType[*StatusError](err)
	return ok && slices.Contains(codes, refusal.Status)
}

// RateLimitError is a rate limit that did not lift within the bound on waiting.
type RateLimitError struct {
	Reset time.Time // zero if the server did not say
	wait  time.Duration
}

func (e *RateLimitError) Error() string {
	if e.Reset.IsZero() {
		return "the rate limit is used up, and the server gave no reset time; try again in a minute"
	}
	return fmt.Sprintf("the rate limit is used up; it resets at %s, in %s", e.Reset.UTC().Format("2006-01-02 15:04:05 UTC"), e.wait.Round(time.Second))
}

type stallError time.Duration

func (e stallError) Error() string {
	return fmt.Sprintf("timed out: the server sent next to nothing for %s (%s sets that limit)", time.Duration(e), TimeoutVariable)
}

// refusal turns an answer that is no success into an error.
func refusal(answer *http.Response, secret http.Header) error {
	var body struct {
		Message string `json:"message"`
	}
	_ = json.NewDecoder(io.LimitReader(answer.Body, 64<<10)).Decode(&body) // most bodies are not JSON
	if limit := rateLimit(answer, body.Message); limit != nil {
		return limit
	}
	return &StatusError{answer.StatusCode, fmt.Sprintf("%.300s", withoutSecrets(body.Message, secret)), answer.Header.Get("WWW-Authenticate")}
}

// withoutSecrets is needed because servers have been seen to echo a token in an error.
func withoutSecrets(text string, secret http.Header) string {
	for _, values := range secret {
		for _, value := range values {
			if words := strings.Fields(value); len(words) > 0 {
				text = strings.ReplaceAll(text, words[len(words)-1], "***")
			}
		}
	}
	return text
}

// rateLimit recognises GitHub's limits, which come as 403 or 429. It returns nil for any other answer.
func rateLimit(answer *http.Response, message string) *RateLimitError {
	if answer.StatusCode != http.StatusForbidden && answer.StatusCode != http.StatusTooManyRequests {
		return nil
	}
	// A reset time is on the server's clock, which ours may not match.
	now, err := http.ParseTime(answer.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	until := func(reset time.Time) *RateLimitError { return &RateLimitError{reset, max(reset.Sub(now), 0)} }
	if seconds, err := strconv.ParseUint(answer.Header.Get("Retry-After"), 10, 31); err == nil {
		return until(now.Add(time.Duration(seconds) * time.Second))
	}
	if date, err := http.ParseTime(answer.Header.Get("Retry-After")); err == nil {
		return until(date)
	}
	usedUp := answer.Header.Get("X-Ratelimit-Remaining") == "0"
	if epoch, err := strconv.ParseInt(answer.Header.Get("X-Ratelimit-Reset"), 10, 40); err == nil && usedUp {
		return until(time.Unix(epoch, 0))
	}
	message = strings.ToLower(message)
	switch {
	case usedUp, strings.Contains(message, "rate limit"), strings.Contains(message, "abuse detection"):
		return &RateLimitError{wait: time.Minute} // what GitHub asks for
	case answer.StatusCode == http.StatusTooManyRequests:
		return &RateLimitError{}
	}
	return nil
}
