// Package github reads releases from GitHub, an Enterprise server or a mirror, and writes release notes
// and comments. It is the only importer of go-github, whose requests it sends through package fetch.
//
// Errors name the repository, and keep the causes that fetch defines, such as fetch.ErrNotFound and fetch.ErrOffline.
package github

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"

	gogithub "github.com/google/go-github/v60/github"

	"github.com/compatctl/compatctl/internal/source/fetch"
)

const (
	pageSize  = 100
	mostPages = 100
)

var errNotAPI = errors.New("the answer is not from GitHub's API; is a proxy or a sign-in page in the way?")

// Client is safe for concurrent use. It serves one run: it lists a repository only once.
type Client struct {
	web      *fetch.Client
	getenv   func(string) string
	listings sync.Map // Repo to *listing
	hidden   sync.Map // the sources of the releases that only the API has served
}

// New returns a client that takes its servers and tokens from getenv, which is usually os.Getenv.
func New(web *fetch.Client, getenv func(string) string) *Client {
	return &Client{web: web, getenv: getenv}
}

// session is a repository on its server.
type session struct {
	*server

	repo   Repo
	client *fetch.Client
	rest   *gogithub.Client
	writes bool
}

const (
	forReading = false
	forWriting = true // does without the cache
)

func (c *Client) session(repo Repo, writes bool) (*session, error) {
	server, err := serverFor(repo.Host, c.getenv)
	if err != nil {
		return nil, err
	}
	rest := gogithub.NewClient(&http.Client{Transport: transport{c.web, server.secret(), writes}})
	rest.BaseURL = server.api
	return &session{server, repo, c.web, rest, writes}, nil
}

// transport passes only successful answers to go-github, so that package fetch alone handles rate limits and redirects.
type transport struct {
	client  *fetch.Client
	secret  http.Header
	noCache bool
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	request := fetch.Request{URL: r.URL.String(), Method: r.Method, Header: r.Header, Secret: t.secret, NoCache: t.noCache, Check: isJSON}
	if r.Body != nil {
		defer r.Body.Close()
		var err error
		if request.Body, err = io.ReadAll(r.Body); err != nil {
			return nil, err
		}
	}
	response, err := t.client.Do(r.Context(), request)
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Link": {response.Link}},
		Body: io.NopCloser(bytes.NewReader(response.Body)), Request: r,
	}, nil
}

// isJSON also refuses an empty body, which go-github would take for an empty result.
func isJSON(response *fetch.Response) error {
	if body := bytes.TrimSpace(response.Body); !json.Valid(body) || body[0] != '{' && body[0] != '[' {
		return errNotAPI
	}
	return nil
}

var errListCut = errors.New("GitHub refuses to list more pages")

// everyPage collects a list. With errListCut it returns the pages that it has read.
func everyPage[T any](get func(gogithub.ListOptions) ([]T, *gogithub.Response, error)) ([]T, error) {
	var all []T
	options := gogithub.ListOptions{PerPage: pageSize, Page: 1}
	for range mostPages {
		items, response, err := get(options)
		if len(all) > 0 && fetch.HasStatus(err, http.StatusUnprocessableEntity) {
			return all, errListCut
		}
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if response.NextPage == 0 {
			return all, nil
		}
		if response.NextPage <= options.Page {
			return nil, errors.New("the server's pages run in a circle")
		}
		options.Page = response.NextPage
	}
	return nil, fmt.Errorf("the list is longer than the limit of %d pages", mostPages)
}

// explain names the subject of an error, and adds what the user can do about it.
func (s *session) explain(subject string, err error) error {
	return fmt.Errorf("%s: %w", subject, s.advise(err))
}

func (s *session) advise(err error) error {
	if err == nil {
		return nil
	}
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
		err = errNotAPI
	}
	_, limited := errors.AsType[*fetch.RateLimitError](err)
	_, unreachable := errors.AsType[*net.OpError](err)
	advice := ""
	switch {
	case unreachable && !s.writes:
		advice = "\nWithout a network, --offline uses what is in the cache"
	case limited && s.token == "":
		advice = "\nFor a higher limit, " + s.advice
	case s.token == "" && fetch.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden):
		advice = "\nIf the server wants a token, " + s.advice
	case fetch.HasStatus(err, http.StatusUnauthorized):
		advice = "\nThe token is wrong or has expired: " + s.advice + " anew"
	}
	return fmt.Errorf("%w%s", fetch.Cause(err), advice)
}

// missing is a fetch.ErrNotFound with a better message.
type missing string

func (m missing) Error() string { return string(m) }

func (missing) Is(target error) bool { return target == fetch.ErrNotFound }

// notFound says that a thing is absent or hidden, which look the same.
func (s *session) notFound(what, hidden string) error {
	text := what + "; " + hidden
	if s.token == "" {
		text += ": " + s.advice
	}
	if s.client.Offline() {
		text += " (this answer is from the cache, since --offline is set)"
	}
	return missing(text)
}
