package kustomize

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/releases"
)

var (
	// remoteReference matches all that the library would download or clone, and the forms that only older versions did.
	remoteReference = regexp.MustCompile(`(?i)^(https?:|[a-z][a-z0-9+.-]*://|git::|[a-z][a-z0-9-]*@|(github\.com|gitlab\.com|bitbucket\.org)[/:])`)
	releaseAsset    = regexp.MustCompile(`^https://github\.com/([\w.-]+/[\w.-]+)/releases/download/([^/?#]+)/([^/?#]+)$`)
)

// IsRemote reports whether kustomize takes a reference for a URL.
func IsRemote(reference string) bool { return remoteReference.MatchString(reference) }

// WhyUnread says why a source could not be opened.
func WhyUnread(err error) string {
	if errors.Is(err, fetch.ErrOffline) {
		return "--offline, and it is not in the cache"
	}
	return sourcename.ShowURL(err.Error())
}

// download reads a remote resource that is an asset of a GitHub release, and leaves any other out.
func (b *Build) download(k *kustomization, s *step, number int) {
	url := text(s.value)
	what := "the remote base " + sourcename.ShowURL(url)
	match := releaseAsset.FindStringSubmatch(url)
	if match == nil || s.field == "components" {
		b.leaveOut(s, what, "of remote bases, only the assets of GitHub releases are downloaded")
		return
	}
	release, err := b.tree.load.Open(b.tree.ctx, sourcename.GitHub+match[1]+"@"+match[2])
	if err != nil {
		b.leaveOut(s, what, WhyUnread(err))
		return
	}
	i := slices.IndexFunc(release.Files, func(f releases.File) bool { return f.Name == match[3] })
	if i < 0 {
		b.leaveOut(s, what, "the release has no such asset")
		return
	}
	f, err := artifact.Read(release.Files[i])
	if err != nil {
		b.leaveOut(s, what, WhyUnread(err))
		return
	}
	f.Role = Input
	b.Inputs = append(b.Inputs, f)
	s.files = append(s.files, f)
	b.provide(k, s, number, f.Source)
}

// provide makes a step a resource whose content comes from elsewhere than the tree.
func (b *Build) provide(k *kustomization, s *step, number int, content string) {
	name := fmt.Sprintf(".compatctl-%d.yaml", number)
	s.field = "resources"
	s.value = name
	b.content[filepath.Join(k.folder, name)] = []byte(content)
}
