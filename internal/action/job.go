// Package action runs the gate as a GitHub Action: it reads the inputs and the event, and writes the outputs.
package action

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/source/git"
	"github.com/compatctl/compatctl/internal/source/github"
	"github.com/compatctl/compatctl/internal/source/sourcename"
)

// Job is one run of the Action.
type Job struct {
	Path, Release, Previous, FailOn, Policy string
	Clients, Exclude, CRDs                  []string
	Comment                                 bool
	Changed                                 *bool  // nil if the input is not given
	Repository                              string // OWNER/REPO

	hub      *github.Client
	getenv   func(string) string
	pull     int    // the pull request's number, or 0
	base     string // the commit that the change is to be merged into, or ""
	isQueued bool   // the change is in a merge queue
	clone    *git.Repo
}

// NewJob reads the inputs, as action.yml passes them, and the event that started the workflow.
// With an error it still returns a job that can report it.
func NewJob(hub *github.Client, getenv func(string) string) (*Job, error) {
	input := func(name string) string { return strings.TrimSpace(getenv("INPUT_" + name)) }
	j := &Job{
		Path: input("PATH"), Release: input("RELEASE"), Previous: input("PREVIOUS"), FailOn: cmp.Or(input("FAIL_ON"), "error"),
		Clients: splitClients(input("CLIENTS")), Repository: getenv("GITHUB_REPOSITORY"), hub: hub, getenv: getenv,
		Policy: input("POLICY"), Exclude: splitLines(input("EXCLUDE")), clone: git.Open(cmp.Or(sourcename.Root("."), "."), git.Options{Fetch: true}),
	}
	j.CRDs = splitLines(input("CRDS"))
	var err error
	if j.Comment, err = strconv.ParseBool(cmp.Or(input("COMMENT"), "false")); err != nil {
		return j, fmt.Errorf("the input comment is %q, and must be true or false", input("COMMENT"))
	}
	if text := input("CHANGED"); text != "" {
		changed, err := strconv.ParseBool(text)
		if err != nil {
			return j, fmt.Errorf("the input changed is %q, and must be true or false", text)
		}
		j.Changed = &changed
	}
	return j, j.readEvent(getenv("GITHUB_EVENT_PATH"))
}

// splitClients takes one requirement a line, and also several on a line: a range may hold spaces and commas, but no @.
func splitClients(text string) []string {
	return splitLines(regexp.MustCompile(`[\s,]+([\w-]+@)`).ReplaceAllString(text, "\n$1"))
}

func splitLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (j *Job) readEvent(path string) error {
	if path == "" {
		return nil
	}
	var event struct {
		PullRequest struct {
			Number int
			Base   struct{ SHA string }
		} `json:"pull_request"`
		MergeGroup struct {
			BaseSHA string `json:"base_sha"`
			HeadRef string `json:"head_ref"`
		} `json:"merge_group"`
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &event)
	}
	if err != nil {
		return fmt.Errorf("the workflow's event: %w", err)
	}
	j.pull = event.PullRequest.Number
	j.base = cmp.Or(event.PullRequest.Base.SHA, event.MergeGroup.BaseSHA)
	j.isQueued = event.MergeGroup.BaseSHA != ""
	if parts := regexp.MustCompile(`/pr-(\d{1,9})-\w+$`).FindStringSubmatch(event.MergeGroup.HeadRef); parts != nil {
		j.pull, _ = strconv.Atoi(parts[1]) // they are digits
	}
	return nil
}

func (j *Job) repo() (github.Repo, error) {
	repo, _, err := github.ParseSource(j.Repository)
	return repo, err
}
