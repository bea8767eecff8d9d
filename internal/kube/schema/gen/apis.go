package main

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	releaseRun = regexp.MustCompile(`(\n  - 1\.\d+\.0\.\.1\.)(\d+)(\.0\n)`)
	// openEntry matches the entry of an API that the newest release in the data serves.
	openEntry = regexp.MustCompile(`^  (api|optional)\.(\S+): \{versions: "(\*|>=[\d.x]+)"`)
	unstable  = regexp.MustCompile(`v\d+(alpha|beta)\d+\.`)
)

// addAPIs adds a release that kubernetes.yaml lacks: it ends the entries of the APIs that went, and adds those that came.
func (h *history) addAPIs(r *release) error {
	match := releaseRun.FindStringSubmatch(h.apis)
	if match == nil {
		return errors.New("found no run of releases in " + apisFile)
	}
	if last, _ := strconv.Atoi(match[2]); r.minor <= last {
		return nil
	}
	kinds := r.kinds()
	maps.DeleteFunc(kinds, func(_, name string) bool {
		removed, planned := r.types[name].lifecycle["removed"]
		return planned && removed <= r.minor
	})
	lines := strings.Split(releaseRun.ReplaceAllString(h.apis, fmt.Sprintf("${1}%d${3}", r.minor)), "\n")
	for i, line := range lines {
		if entry := openEntry.FindStringSubmatch(line); entry != nil && kinds[entry[2]] == "" {
			ended := strings.TrimPrefix(fmt.Sprintf("%s <1.%d.x", entry[3], r.minor), "* ")
			lines[i] = strings.Replace(line, strconv.Quote(entry[3]), `"`+ended+`"`, 1)
		}
	}
	for _, api := range slices.Sorted(maps.Keys(kinds)) {
		t := r.types[kinds[api]]
		if !strings.Contains(t.comment, "+genclient\n") || strings.Contains(t.comment, "+genclient:noVerbs") || strings.Contains(h.apis, "\n  api."+api+":") {
			continue
		}
		value := fmt.Sprintf(`: {versions: ">=1.%d.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.%[1]d.0/%s"}`,
			r.minor, strings.Replace(t.pkg, ".", "/", 1))
		lines = insertSorted(lines, "  api.", api+value)
		if unstable.MatchString(api) {
			lines = insertSorted(lines, "  optional.", api+value)
		} else {
			nameAsReplacement(lines, api, t.apiVersion)
		}
	}
	h.apis = strings.Join(lines, "\n")
	return nil
}

// insertSorted adds a line to the run of lines that have a prefix.
func insertSorted(lines []string, prefix, rest string) []string {
	at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, prefix) })
	for strings.HasPrefix(lines[at], prefix) && lines[at] < prefix+rest {
		at++
	}
	return slices.Insert(lines, at, prefix+rest)
}

// nameAsReplacement makes a new stable API the replacement of the kind's alpha and beta versions.
func nameAsReplacement(lines []string, api, apiVersion string) {
	group, _, _ := strings.Cut(apiVersion, "/")
	entry := regexp.MustCompile(`^(  api\.` + regexp.QuoteMeta(group) + `/v\d+(?:alpha|beta)\d+` + regexp.QuoteMeta(api[len(apiVersion):]) +
		`: \{versions: "[^"]*", )(?:replacement: "[^"]*", )?`)
	for i, line := range lines {
		lines[i] = entry.ReplaceAllString(line, `${1}replacement: "`+apiVersion+`", `)
	}
}
