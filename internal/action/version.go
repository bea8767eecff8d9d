package action

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

// version returns the version that the event names, or the zero Version.
func (j *Job) version(ctx context.Context) (matrix.Version, error) {
	text, err := j.eventVersion(ctx)
	if err != nil || text == "" {
		return matrix.Version{}, err
	}
	return matrix.ParseVersion(text)
}

// eventVersion returns the version that the event names: the pushed tag, or the notes file that the
// pull request adds, such as CHANGELOG/v1.2.3.md. It returns "" if the event names none.
func (j *Job) eventVersion(ctx context.Context) (string, error) {
	if tag, isTag := strings.CutPrefix(j.getenv("GITHUB_REF"), "refs/tags/"); isTag {
		return versionIn(path.Base(tag)), nil
	}
	if j.pull == 0 && j.base == "" {
		return "", nil
	}
	added, removed, err := j.changedFiles(ctx)
	if err != nil {
		return "", fmt.Errorf("the files that the pull request adds are unknown, so give the input release: %w", err)
	}
	// Notes that are only moved name no new version. Those that are renamed from unreleased.md do.
	moved := notesVersions(removed)
	versions := slices.DeleteFunc(notesVersions(added), func(version string) bool { return slices.Contains(moved, version) })
	if len(versions) > 1 {
		return "", fmt.Errorf("the pull request adds notes for %s; give the input release", strings.Join(versions, " and "))
	}
	return strings.Join(versions, ""), nil
}

func notesVersions(files []string) []string {
	var versions []string
	for _, file := range files {
		if name, isNotes := strings.CutSuffix(path.Base(file), ".md"); isNotes && versionIn(name) != "" {
			versions = append(versions, name)
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}

// versionIn returns name if it is a version with all three numbers, else "".
func versionIn(name string) string {
	if _, err := matrix.ParseVersion(name); err != nil || strings.Count(name, ".") < 2 {
		return ""
	}
	return name
}

// changedFiles asks GitHub, since the checkout is often of the release branch. If the token may not
// read pull requests, Git compares the base with the merge commit.
func (j *Job) changedFiles(ctx context.Context) (added, removed []string, err error) {
	repo, err := j.repo()
	if err != nil {
		return nil, nil, err
	}
	if j.pull != 0 {
		added, removed, err = j.hub.PullFiles(ctx, repo, j.pull)
		if err == nil || j.base == "" {
			return added, removed, err
		}
	}
	merge := cmp.Or(j.getenv("GITHUB_SHA"), "HEAD")
	added, gitErr := j.clone.AddedFiles(ctx, j.base, merge)
	if gitErr == nil {
		removed, gitErr = j.clone.AddedFiles(ctx, merge, j.base)
	}
	if gitErr != nil {
		return nil, nil, cmp.Or(err, gitErr)
	}
	return added, removed, nil
}
