package matrix

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/ignore"
	"github.com/compatctl/compatctl/internal/syntax/strict"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

const policyFormat = 1

// Policy is what a project's compatctl.yaml says. Its methods accept nil, which stands for no file.
type Policy struct {
	path       string
	artifacts  string
	repository string
	exclude    []string
	crds       []string
	supports   []support
	withdrawn  []Withdrawal
	reasons    map[string]string // of the withdrawals, by Version.Key
	waivers    []Waiver
	charts     []ChartValues
	matrix     *Matrix
}

type support struct {
	releases Set
	clients  []Requirement
	needs    Prerequisites
}

// Withdrawal is a release that nobody should install.
type Withdrawal struct {
	Release Version
	Reason  string
}

// ParsePolicy reads a compatctl.yaml. path is where the file lies: errors name it, and the paths in the
// file start from its folder. An error has one line for each fault, as PATH:LINE:COLUMN: CAUSE.
func ParsePolicy(path string, data []byte) (*Policy, error) {
	r, err := strict.Open(path, data, policyFormat)
	if err != nil {
		return nil, err
	}
	r.Keys(r.Root, "version", "artifacts", "repository", "exclude", "crds", "supports", "withdrawn", "waivers", "charts", "clients")
	p := &Policy{path: path, matrix: readClients(r, r.Root.Get("clients"))}
	p.artifacts = strict.Parse(r, r.Root.Get("artifacts"), p.locate)
	p.repository = strict.Parse(r, r.Root.Get("repository"), p.locate)
	for _, entry := range r.Items(r.Root.Get("exclude")) {
		p.exclude = append(p.exclude, strict.Parse(r, entry, func(pattern string) (string, error) {
			_, err := ignore.Parse(pattern)
			return pattern, err
		}))
	}
	for _, entry := range r.Items(r.Root.Get("crds")) {
		p.crds = append(p.crds, strict.Parse(r, entry, p.locateCRDs))
	}
	for _, entry := range r.Items(r.Root.Get("supports")) {
		p.supports = append(p.supports, p.readSupport(r, entry))
	}
	p.readCharts(r, r.Root.Get("charts"))
	p.readWithdrawals(r, r.Root.Get("withdrawn"))
	for _, entry := range r.Items(r.Root.Get("waivers")) {
		p.waivers = append(p.waivers, readWaiver(r, entry))
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

var gitHubSource = regexp.MustCompile(`^github:([\w.:-]+/)?[\w.-]+/[\w.-]+$`)

var otherSource = regexp.MustCompile(`^(git:[^:]*|oci://\S+|helm:https?://\S+)$`)

// locate makes a source independent of the folder in which compatctl runs.
func (p *Policy) locate(source string) (string, error) {
	switch {
	case gitHubSource.MatchString(source), otherSource.MatchString(source), filepath.IsAbs(source):
		return source, nil
	case strings.HasPrefix(source, "github:"), strings.HasPrefix(source, "github.com/"), strings.Contains(source, "://"):
		return "", errors.New("write a path, git:, oci://HOST/PATH, helm:URL/CHART, or github:OWNER/REPO without a tag")
	}
	return filepath.Join(filepath.Dir(p.path), filepath.FromSlash(source)), nil
}

// locateCRDs is locate for a source that is one release, and so may have a tag.
func (p *Policy) locateCRDs(source string) (string, error) {
	if repository, tag, _ := strings.Cut(source, "@"); gitHubSource.MatchString(repository) && tag != "" {
		return source, nil
	}
	located, err := p.locate(source)
	if err != nil {
		return "", errors.New("write a path, oci://HOST/PATH, helm:URL/CHART, or github:OWNER/REPO@TAG")
	}
	return located, nil
}

func (p *Policy) readSupport(r *strict.Reader, entry *yamldoc.Node) support {
	r.Keys(entry, "releases", "clients", "components", "upgradeFrom")
	s := support{releases: All(), needs: p.readPrerequisites(r, entry)}
	if releases := entry.Get("releases"); releases != nil {
		s.releases = strict.Parse(r, releases, parseSatisfiable)
	}
	if entry.Get("clients") == nil && (entry.Get("components") != nil || entry.Get("upgradeFrom") != nil) {
		return s
	}
	for key, value := range r.Entries(r.Need(entry, "an entry of supports", "clients")) {
		client := strict.Parse(r, key, p.matrix.Client)
		if client == nil {
			continue
		}
		s.clients = append(s.clients, strict.Parse(r, value, func(versions string) (Requirement, error) {
			requirement, err := ParseRequirement(client.name + "@" + versions)
			if err == nil && len(client.Select(requirement.Versions)) == 0 {
				err = fmt.Errorf("no known version of %s satisfies %q: the data covers %s to %s", client.name, versions, client.releases[0], client.Newest())
			}
			return requirement, err
		}))
	}
	return s
}

func parseSatisfiable(text string) (Set, error) {
	set, err := ParseSet(text)
	if err == nil && set.IsEmpty() {
		err = fmt.Errorf("no version satisfies %q", text)
	}
	return set, err
}

func (p *Policy) readWithdrawals(r *strict.Reader, list *yamldoc.Node) {
	p.reasons = map[string]string{}
	for _, entry := range r.Items(list) {
		r.Keys(entry, "release", "reason")
		w := Withdrawal{strict.Parse(r, r.Need(entry, "a withdrawal", "release"), ParseVersion), r.Prose(r.Need(entry, "a withdrawal", "reason"))}
		if p.reasons[w.Release.Key()] != "" && !w.Release.IsZero() {
			r.Fail(entry, "%s is withdrawn twice", w.Release.Text())
		}
		p.withdrawn, p.reasons[w.Release.Key()] = append(p.withdrawn, w), w.Reason
	}
}

// Key returns text that is equal for two spellings of one release, such as v1.2 and 1.2.0.
// Unlike String it keeps any suffix: 1.2.0-hotfix.1 is another release than 1.2.0.
func (v Version) Key() string {
	text := v.Text()
	if i := strings.IndexAny(text, "-+"); i >= 0 {
		return v.final().String() + text[i:]
	}
	return v.String()
}

func (p *Policy) orEmpty() *Policy {
	if p == nil {
		return &Policy{}
	}
	return p
}

// Path returns the path that ParsePolicy was given.
func (p *Policy) Path() string { return p.orEmpty().path }

// Artifacts returns the source in which the build leaves the release files, or "".
func (p *Policy) Artifacts() string { return p.orEmpty().artifacts }

// Repository returns the source that holds the earlier releases, or "".
func (p *Policy) Repository() string { return p.orEmpty().repository }

// Exclude returns the patterns for the files that are left out of a folder. They are written as in a .gitignore
// beside the policy file.
func (p *Policy) Exclude() []string { return slices.Clone(p.orEmpty().exclude) }

// CRDs returns the sources of the CRDs that custom resources are checked against, besides those among the files.
func (p *Policy) CRDs() []string { return slices.Clone(p.orEmpty().crds) }

// Withdrawals returns the withdrawn releases, in the order of the file.
func (p *Policy) Withdrawals() []Withdrawal { return slices.Clone(p.orEmpty().withdrawn) }

// Withdrawn returns why a release was withdrawn, or "" if it was not.
func (p *Policy) Withdrawn(release Version) string {
	if release.IsZero() {
		return ""
	}
	return p.orEmpty().reasons[release.Key()]
}

// Waivers returns the waivers, in the order of the file.
func (p *Policy) Waivers() []Waiver { return slices.Clone(p.orEmpty().waivers) }

// Matrix returns the built-in clients with the file's additions.
func (p *Policy) Matrix() *Matrix {
	if m := p.orEmpty().matrix; m != nil {
		return m
	}
	return Builtin()
}

// Supports returns the client versions that are promised for a release: for each client, those of the first
// entry that covers the release and names the client. A pre-release counts as the release that it leads up to,
// and an unknown release is covered only by entries for all releases. others reports whether entries were passed over.
func (p *Policy) Supports(release Version) (promised []Requirement, others bool) {
	named := map[string]bool{}
	for _, s := range p.orEmpty().supports {
		if !s.covers(release) {
			others = true
			continue
		}
		for _, requirement := range s.clients {
			if !named[requirement.Client] {
				promised, named[requirement.Client] = append(promised, requirement), true
			}
		}
	}
	return promised, others
}

func (s support) covers(release Version) bool {
	switch {
	case release.IsZero():
		return s.releases.Equal(All())
	case s.releases.Finals().IsEmpty(): // the entry is about pre-releases
		return s.releases.Contains(release)
	}
	return s.releases.Contains(release.final())
}
