// Package layout finds the units of a repository, such as its charts, by asking the formats.
package layout

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/releases"
)

// Layout is what a folder holds.
type Layout struct {
	Root    string
	Units   []*Unit            // by path
	Skipped []releases.Skipped // what belongs to no unit

	excludes *Excludes
	git      *gitIgnore
	folders  map[string]*Unit // the units that are whole folders, by path
}

// Unit is a unit that has not been read yet.
type Unit struct {
	artifact.Site

	About artifact.About

	layout *Layout
}

// Find searches a folder. It touches no network.
func Find(ctx context.Context, opener *releases.Opener, root string, excludes *Excludes) (*Layout, error) {
	l := &Layout{Root: filepath.Clean(root), excludes: excludes, git: newGitIgnore(ctx, root), folders: map[string]*Unit{}}
	searcher := releases.Opener{Offline: true, StayInside: opener.StayInside, Filter: searchFilter{excludes, l.git}}
	all, err := searcher.Open(ctx, root)
	if err != nil {
		return nil, err
	}
	searcher.Filter = nil
	listing := &artifact.Listing{Root: root, Files: all.Files, All: all.Files, Skipped: all.Skipped, Opener: &searcher, IsIgnored: l.git.wouldIgnore}
	l.skipUnreleased(listing)
	taken := map[string]bool{}
	for _, each := range format.All {
		locator, can := each.(artifact.Locator)
		if !can {
			continue
		}
		sites, err := locator.Locate(ctx, listing)
		if err != nil {
			return nil, err
		}
		for _, site := range sites {
			l.add(site, each.About(), taken)
		}
		listing.Files = slices.DeleteFunc(slices.Clone(listing.Files), func(f releases.File) bool { return l.isWithin(taken, f.Path) })
	}
	l.Skipped = slices.DeleteFunc(listing.Skipped, func(s releases.Skipped) bool {
		return l.isWithin(taken, s.Path) || filepath.Base(s.Path) == ".git"
	})
	slices.SortStableFunc(l.Units, func(a, b *Unit) int { return strings.Compare(a.Path, b.Path) })
	return l, nil
}

// skipUnreleased takes test data and vendored files out of the search. A unit still has those in its own folder.
func (l *Layout) skipUnreleased(listing *artifact.Listing) {
	skipped := map[string]bool{}
	listing.Files = slices.DeleteFunc(slices.Clone(listing.Files), func(f releases.File) bool {
		folder := l.Root
		for step := range strings.SplitSeq(path.Dir(f.Name), "/") {
			folder = filepath.Join(folder, step)
			if _, known := skipped[folder]; !known {
				skipped[folder] = step != "." && isNotReleased(folder)
				if skipped[folder] {
					listing.Skip(folder, "tests or vendored files, which are gated only if the folder is named")
				}
			}
			if skipped[folder] {
				return true
			}
		}
		return false
	})
}

func (l *Layout) add(site artifact.Site, about artifact.About, taken map[string]bool) {
	site.Path = filepath.Clean(site.Path)
	unit := &Unit{Site: site, About: about, layout: l}
	l.Units = append(l.Units, unit)
	if site.Files == nil {
		l.folders[site.Path] = unit
		taken[site.Path] = true
	}
	for _, f := range site.Files {
		taken[filepath.Clean(f.Path)] = true
	}
	for _, used := range site.Uses {
		taken[filepath.Clean(used)] = true
	}
}

// isWithin reports whether a path, or a folder above it, is in a set.
func (l *Layout) isWithin(set map[string]bool, path string) bool {
	for path = filepath.Clean(path); !set[path]; path = filepath.Dir(path) {
		if path == l.Root || path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

// HoldsSeveral reports whether the folder is several releases, and not one. Manifests alone are one release,
// and so is a provider that ships a chart. A repository's root is a release only if a unit lies right there.
func (l *Layout) HoldsSeveral() bool {
	if sourcename.Root(l.Root) == l.Root && len(l.Units) > 0 && !slices.ContainsFunc(l.Units, func(u *Unit) bool { return u.Path == l.Root }) {
		return true
	}
	if len(l.Units) < 2 {
		return false
	}
	main := slices.MaxFunc(l.Units, func(a, b *Unit) int { return cmp.Compare(a.About.Precedence, b.About.Precedence) })
	rivals := slices.ContainsFunc(l.Units, func(u *Unit) bool { return u != main && u.About.Precedence == main.About.Precedence })
	return slices.ContainsFunc(l.Units, func(u *Unit) bool { return !u.isLoose() }) && (main.Path != l.Root || rivals)
}

// Whole returns the folder as one unit.
func (l *Layout) Whole() *Unit {
	whole := &Unit{Site: artifact.Site{Path: l.Root}, layout: &Layout{Root: l.Root, excludes: l.excludes, git: l.git}}
	for _, u := range l.Units {
		whole.Uses = append(whole.Uses, u.Uses...)
	}
	return whole
}

func (u *Unit) isLoose() bool { return u.About.Name == manifest.Format{}.About().Name }

// Open reads the unit's files from disk. It takes those that Git ignores too, such as a chart's vendored dependencies.
func (u *Unit) Open(ctx context.Context, opener *releases.Opener) (*releases.Release, error) {
	if u.Files == nil {
		own := *opener
		own.Filter = ownFilter{u}
		release, err := own.Open(ctx, u.Path)
		if err == nil {
			release.Skipped = slices.DeleteFunc(release.Skipped, func(s releases.Skipped) bool { return s.Reason == ofAnotherUnit })
		}
		return release, err
	}
	// Loose files are no whole release, of which something could be missing.
	release := &releases.Release{Source: u.Path, Version: sourcename.FolderVersion(u.Path), Single: u.isLoose()}
	for _, f := range u.Files {
		one, err := opener.Open(ctx, f.Path)
		if err != nil {
			return nil, err
		}
		f.Name, _ = relative(u.Path, f.Path)
		release.Files = append(release.Files, f)
		release.Outside = append(release.Outside, one.Outside...)
	}
	return release, nil
}

const ofAnotherUnit = "another unit"

// ownFilter leaves out of a unit's folder what is excluded, and the units inside it.
type ownFilter struct{ *Unit }

func (f ownFilter) Skip(path string, isFolder bool) string {
	if other := f.layout.folders[path]; other != nil && other != f.Unit {
		return ofAnotherUnit
	}
	return f.layout.excludes.Skip(path, isFolder)
}

// Narrow returns what belongs to the unit of its folder as that was at another time.
func (u *Unit) Narrow(earlier *releases.Release) *releases.Release {
	narrowed := *earlier
	narrowed.Single = earlier.Single || u.isLoose()
	narrowed.Files = slices.DeleteFunc(slices.Clone(earlier.Files), func(f releases.File) bool {
		path := filepath.Join(u.Path, f.Name)
		if anyAbove(u.Path, path, func(path string, isFolder bool) bool { return ownFilter{u}.Skip(path, isFolder) != "" }) {
			return true
		}
		if u.Files == nil || slices.ContainsFunc(u.Files, func(own releases.File) bool { return filepath.Clean(own.Path) == path }) {
			return false
		}
		// A file that is still there belongs to something else. One that is gone may have been the unit's.
		if _, err := os.Lstat(path); err == nil || strings.Contains(f.Name, "/") {
			return true
		}
		return manifest.WhyNotLoose(f) != ""
	})
	return &narrowed
}

// IsIgnored reports whether a file on disk is no part of the repository, since Git ignores it.
func (u *Unit) IsIgnored(path string) bool {
	return anyAbove(u.layout.git.top, path, u.layout.git.names)
}
