package github

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/compatctl/compatctl/internal/source/fetch"
)

// mirrorVariable names the environment variable that replaces github.com.
const mirrorVariable = "COMPATCTL_GITHUB_URL"

// server is one GitHub installation, and the token that is meant for it.
type server struct {
	web, api *url.URL // with a final slash
	token    string
	advice   string // how to give it a token
}

// serverFor finds the server of a host. GITHUB_TOKEN and GH_TOKEN belong to the Actions job's server,
// or else to github.com or its mirror; any other server has a variable of its own.
func serverFor(host string, getenv func(string) string) (*server, error) {
	public, err := publicServer(getenv)
	if err != nil {
		return nil, err
	}
	home, err := jobServer(getenv)
	if err != nil {
		return nil, err
	}
	if home == nil {
		home = public
	}
	chosen := home
	switch {
	case host == "" || strings.EqualFold(host, home.web.Host) && host != PublicHost:
	case host == PublicHost || strings.EqualFold(host, public.web.Host):
		chosen = public
	default:
		chosen = enterprise(&url.URL{Scheme: "https", Host: host, Path: "/"})
	}
	token := func(name string) string { return strings.TrimSpace(getenv(name)) }
	switch {
	case fetch.SameOrigin(chosen.api, home.api):
		chosen.token, chosen.advice = cmp.Or(token("GITHUB_TOKEN"), token("GH_TOKEN")), "set GITHUB_TOKEN or GH_TOKEN"
	case chosen == public:
		chosen.token, chosen.advice = token("GITHUB_COM_TOKEN"), "set GITHUB_COM_TOKEN"
	default:
		chosen.advice = "set GH_ENTERPRISE_TOKEN, and GH_HOST=" + host
	}
	if chosen != public && strings.EqualFold(token("GH_HOST"), chosen.web.Host) {
		chosen.token = cmp.Or(token("GH_ENTERPRISE_TOKEN"), token("GITHUB_ENTERPRISE_TOKEN"), chosen.token)
	}
	if !fetch.IsPrivate(chosen.api) {
		chosen.token, chosen.advice = "", "use https, since no token is sent over plain HTTP"
	}
	return chosen, nil
}

func publicServer(getenv func(string) string) (*server, error) {
	mirror, err := urlIn(mirrorVariable, getenv)
	if err != nil {
		return nil, err
	}
	return enterprise(cmp.Or(mirror, &url.URL{Scheme: "https", Host: PublicHost, Path: "/"})), nil
}

// jobServer returns the server that an Actions job runs on, or nil if that is github.com or there is no job.
func jobServer(getenv func(string) string) (*server, error) {
	web, err := urlIn("GITHUB_SERVER_URL", getenv)
	if err != nil {
		return nil, err
	}
	api, err := urlIn("GITHUB_API_URL", getenv)
	if err != nil {
		return nil, err
	}
	var job *server
	switch {
	case web != nil && web.Host != PublicHost:
		job = enterprise(web)
	case api != nil && api.Host != "api."+PublicHost:
		job = enterprise(api)
	default:
		return nil, nil
	}
	if api != nil && api.Host != "api."+PublicHost {
		job.api = api
	}
	return job, nil
}

// enterprise lays out a server from the address of its web pages or of its API.
func enterprise(address *url.URL) *server {
	web := *address
	web.Path = strings.TrimSuffix(web.Path, "api/v3/")
	if host := strings.TrimPrefix(web.Host, "api."); host == PublicHost || strings.HasSuffix(host, ".ghe.com") {
		api := web
		web.Host, api.Host = host, "api."+host
		return &server{web: &web, api: &api}
	}
	return &server{web: &web, api: web.JoinPath("api/v3/")}
}

// urlIn returns the URL in a variable with a final slash, or nil if the variable is empty.
func urlIn(variable string, getenv func(string) string) (*url.URL, error) {
	text := strings.TrimSpace(getenv(variable))
	if text == "" {
		return nil, nil
	}
	parsed, err := fetch.ParseURL(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", variable, err)
	}
	return &url.URL{Scheme: parsed.Scheme, User: parsed.User, Host: strings.ToLower(parsed.Host), Path: strings.TrimRight(parsed.Path, "/") + "/"}, nil
}

func (s *server) secret() http.Header {
	if s.token == "" {
		return nil
	}
	return http.Header{"Authorization": {"Bearer " + s.token}}
}
