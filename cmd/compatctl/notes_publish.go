package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/output/markers"
	"github.com/compatctl/compatctl/internal/output/notes"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/github"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
)

// publishFlag is --publish, whose value may be left out.
type publishFlag struct {
	target string
}

// impliedTarget is the value of a bare --publish.
const impliedTarget = "auto"

func (f *publishFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.target, "publish", "", "replace the text between compatctl's markers in the body of the GitHub release, "+
		"which a `TARGET` such as github:OWNER/REPO[@TAG] may name")
	cmd.Flags().Lookup("publish").NoOptDefVal = impliedTarget
}

// takeTarget accepts "PATH --publish TARGET", which the flag parser reads as two arguments.
func (f *publishFlag) takeTarget(args []string) []string {
	if f.target == impliedTarget && len(args) == 2 && sourcename.Scheme(args[1]) == sourcename.GitHub {
		f.target = args[1]
		return args[:1]
	}
	return args
}

// releaseBody is the text of a GitHub release.
type releaseBody struct {
	hub  *github.Client
	repo github.Repo
	tag  string
}

// find takes the repository and the tag from the first source that has them.
func (f *publishFlag) find(cmd *cobra.Command, flags *gateFlags, source string, policy *matrix.Policy, version matrix.Version) (*releaseBody, error) {
	remote := func(source string) string {
		if sourcename.Scheme(source) == sourcename.GitHub {
			return source
		}
		return ""
	}
	named := f.target
	if named == impliedTarget {
		named = remote(source)
	}
	where := cmp.Or(named, remote(policy.Repository()), os.Getenv("GITHUB_REPOSITORY"), remote(flags.previous))
	if where == "" {
		return nil, errors.New("the repository is unknown; write --publish=github:OWNER/REPO, or set `repository` in compatctl.yaml")
	}
	repo, tag, err := github.ParseSource(where)
	switch {
	case err != nil:
		return nil, err
	case named != "" && tag != "":
	case version.IsZero():
		return nil, errors.New("the release's tag is unknown; give it with --release")
	default:
		tag = version.Text()
	}
	web := fetch.New(fetch.Options{Offline: flags.offline, Progress: cmd.ErrOrStderr()})
	return &releaseBody{github.New(web, os.Getenv), repo, tag}, nil
}

// update puts the notes between the markers, or only checks them, and says what it found.
func (b *releaseBody) update(cmd *cobra.Command, text string, check bool) error {
	stale, err := b.replace(cmd, text, check)
	if err != nil {
		return err
	}
	return reportUpdate(cmd, "the body of "+b.repo.At(b.tag), stale, check)
}

func (b *releaseBody) replace(cmd *cobra.Command, text string, check bool) (stale bool, err error) {
	edit := func(body string) (string, error) { return markers.Replace(body, notes.Marker, text) }
	if !check {
		_, stale, err = b.hub.EditBody(cmd.Context(), b.repo, b.tag, edit)
		return stale, err
	}
	release, err := b.hub.Release(cmd.Context(), b.repo, b.tag)
	if err != nil {
		return false, err
	}
	body, err := edit(release.Body)
	if err != nil {
		return false, fmt.Errorf("%s: %w", b.repo.At(b.tag), err)
	}
	return body != release.Body, nil
}
