package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/matrix"
)

// version returns the version that is being gated, or the zero Version. A chart has its own, whatever the pushed tag.
func (j *Job) version(ctx context.Context, files history.Subject) (matrix.Version, error) {
	if j.Release != "" {
		version, err := matrix.ParseVersion(j.Release)
		if err != nil {
			return version, fmt.Errorf("the input release: %w", err)
		}
		return version, nil
	}
	if files.About.OwnVersion {
		return files.Version, nil
	}
	switch text, err := j.eventVersion(ctx); {
	case err != nil:
		return matrix.Version{}, err
	case text != "":
		return matrix.ParseVersion(text)
	case files.Version.IsZero() && files.NeedsVersion:
		return matrix.Version{}, errors.New("neither a tag nor an added notes file names the release's version; give the input release")
	}
	return files.Version, nil
}

// eventVersion returns the version that the event names: the pushed tag, or the notes file that the
// pull request adds, such as CHANGELOG/v1.2.3.md. It returns "" if the event names none.
func (j *Job) eventVersion(ctx context.Context) (string, error) {
	if tag, isTag := strings.CutPrefix(j.getenv("GITHUB_REF"), "refs/tags/"); isTag {
		return versionIn(path.Base(tag)), nil
	}
	if j.pull == 0 {
		return "", nil
	}
	added, err := j.addedFiles(ctx)
	if err != nil {
		return "", fmt.Errorf("the files that the pull request adds are unknown, so give the input release: %w", err)
	}
	var versions []string
	for _, file := range added {
		if name, isNotes := strings.CutSuffix(path.Base(file), ".md"); isNotes && versionIn(name) != "" {
			versions = append(versions, versionIn(name))
		}
	}
	slices.Sort(versions)
	if versions = slices.Compact(versions); len(versions) > 1 {
		return "", fmt.Errorf("the pull request adds notes for %s; give the input release", strings.Join(versions, " and "))
	}
	return strings.Join(versions, ""), nil
}

// versionIn returns name if it is a version with all three numbers, else "".
func versionIn(name string) string {
	if _, err := matrix.ParseVersion(name); err != nil || strings.Count(name, ".") < 2 {
		return ""
	}
	return name
}

// addedFiles asks GitHub, since the checkout is often of the release branch. If the token may not
// read pull requests, a checkout that has the base and the merge commit will do.
func (j *Job) addedFiles(ctx context.Context) ([]string, error) {
	repo, err := j.repo()
	if err != nil {
		return nil, err
	}
	added, err := j.hub.AddedFiles(ctx, repo, j.pull)
	if err == nil || j.base == "" {
		return added, err
	}
	merge := cmp.Or(j.getenv("GITHUB_SHA"), "HEAD")
	listed, gitErr := exec.CommandContext(ctx, "git", "diff", "-z", "--name-only", "--no-renames", "--diff-filter=A", "--end-of-options", j.base, merge).Output()
	if gitErr != nil {
		return nil, err
	}
	return strings.Split(string(listed), "\x00"), nil
}
