package releases

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
)

// scheme is a kind of source that is not a path.
type scheme struct {
	// list is Opener.ListOf, or for an empty name, Opener.List.
	list listFunc
	open func(o *Opener, ctx context.Context, source string) (*Release, error)
}

// listFunc, like scheme.open, is given an Opener that has a session.
type listFunc func(o *Opener, ctx context.Context, source, name string) ([]Listed, error)

// schemes has a row for each of sourcename.Schemes.
var schemes = map[string]scheme{
	sourcename.GitHub: {(*Opener).listGitHub, (*Opener).openGitHub},
	sourcename.Git:    {(*Opener).listGit, openHighest((*Opener).listGit)},
	sourcename.OCI:    {(*Opener).listOCI, openHighest((*Opener).listOCI)},
	sourcename.Helm:   {(*Opener).listHelm, openHighest((*Opener).listHelm)},
}

func schemeOf(source string) (scheme, bool) {
	s, has := schemes[sourcename.Scheme(source)]
	return s, has
}

// Listed is a published release whose files have not been downloaded.
type Listed struct {
	Source  string // names this release alone, such as github:OWNER/REPO@TAG
	Version matrix.Version

	open *openFunc // a pointer, so that Listed can be compared
}

type openFunc func(context.Context) (*Release, error)

func newListed(source string, version matrix.Version, open openFunc) Listed {
	return Listed{source, version, &open}
}

func sortListed(listed []Listed) {
	slices.SortStableFunc(listed, func(a, b Listed) int { return a.Version.Compare(b.Version) })
}

// Open downloads the release as Opener.Open would, but without looking it up again.
func (l Listed) Open(ctx context.Context) (*Release, error) {
	if l.open == nil {
		return nil, errors.New("the release does not come from Opener.List")
	}
	return (*l.open)(ctx)
}

// List returns the published releases of a source with a scheme, such as github:[HOST/]OWNER/REPO, from the lowest
// version to the highest. Pre-releases are among them; drafts, and tags that are not versions, are not.
// For a source with a tag or a version it returns that release alone, whatever it is.
func (o *Opener) List(ctx context.Context, source string) ([]Listed, error) {
	return o.ListOf(ctx, source, "")
}

// ListOf is List for one of several products that share a source, as the charts of a repository do.
// On GitHub its releases are the attached files NAME-VERSION.tgz, whatever their tags. In Git they are the tags that
// name it, if any do. An oci:// or helm: source may leave the name out. A product that is not there has no releases.
func (o *Opener) ListOf(ctx context.Context, source, name string) ([]Listed, error) {
	s, has := schemeOf(source)
	if !has {
		s = schemes[sourcename.GitHub] // OWNER/REPO needs no prefix here
	}
	return s.list(o.Session(), ctx, source, name)
}

// openHighest returns the function that opens the one release that a source names, or else its highest final release.
func openHighest(list listFunc) func(*Opener, context.Context, string) (*Release, error) {
	return func(o *Opener, ctx context.Context, source string) (*Release, error) {
		listed, err := list(o, ctx, source, "")
		if err != nil {
			return nil, err
		}
		if len(listed) == 0 {
			return nil, fmt.Errorf("%s: %w", sourcename.Shown(source), unpublished("it has no release with a version"))
		}
		for _, l := range slices.Backward(listed) {
			if withoutBuild, _, _ := strings.Cut(l.Version.Text(), "+"); !strings.Contains(withoutBuild, "-") {
				return l.Open(ctx)
			}
		}
		return listed[len(listed)-1].Open(ctx)
	}
}
