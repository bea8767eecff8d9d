package sourcename

import (
	"regexp"
	"strings"
)

var (
	urlUser  = regexp.MustCompile(`://[^/]*@`)
	query    = regexp.MustCompile(`\?.*`)
	revision = regexp.MustCompile(`\b(ref|version)=[^&]*`)
)

// ShowURL returns a URL for use in a message: without its user, its password, and all of its query but the revision.
func ShowURL(url string) string {
	return query.ReplaceAllStringFunc(urlUser.ReplaceAllString(url, "://"), func(parameters string) string {
		if kept := revision.FindString(parameters); kept != "" {
			return "?" + kept
		}
		return ""
	})
}

// OfChart returns the source of a chart in a Helm repository or a registry, or "" if the URL is neither's.
// The version may be a range, or empty for the highest.
func OfChart(url, chart, version string) string {
	url = strings.TrimSuffix(url, "/")
	if chart != "" {
		url += "/" + chart
	}
	separator := "@"
	switch {
	case strings.HasPrefix(url, "https://"), strings.HasPrefix(url, "http://"):
		url = Helm + url
	case !strings.HasPrefix(url, OCI):
		return ""
	case !strings.HasPrefix(version, "sha256:"):
		separator = ":"
	}
	if version == "" {
		return url
	}
	return url + separator + version
}
