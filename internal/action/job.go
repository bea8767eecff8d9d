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

	"github.com/compatctl/compatctl/internal/source/github"
)

// NoPrevious is the value of the input "previous" that turns the comparison off.
const NoPrevious = "none"

// Job is one run of the Action.
type Job struct {
	Path, Release, Previous, FailOn string
	Clients                         []string
	Comment                         bool
	Repository                      string // OWNER/REPO

	hub    *github.Client
	getenv func(string) string
	pull   int    // the pull request's number, or 0
	base   string // its base commit
}

// NewJob reads the inputs, as action.yml passes them, and the event that started the workflow.
// With an error it still returns a job that can report it.
func NewJob(hub *github.Client, getenv func(string) string) (*Job, error) {
	input := func(name string) string { return strings.TrimSpace(getenv("INPUT_" + name)) }
	j := &Job{
		Path: input("PATH"), Release: input("RELEASE"), Previous: input("PREVIOUS"), FailOn: cmp.Or(input("FAIL_ON"), "error"),
		Clients: splitClients(input("CLIENTS")), Repository: getenv("GITHUB_REPOSITORY"), hub: hub, getenv: getenv,
	}
	var err error
	if j.Comment, err = strconv.ParseBool(cmp.Or(input("COMMENT"), "false")); err != nil {
		return j, fmt.Errorf("the input comment is %q, and must be true or false", input("COMMENT"))
	}
	return j, j.readEvent(getenv("GITHUB_EVENT_PATH"))
}

// splitClients takes one requirement a line, and also several on a line: a range may hold spaces and commas, but no @.
func splitClients(text string) []string {
	var clients []string
	for line := range strings.Lines(regexp.MustCompile(`[\s,]+([\w-]+@)`).ReplaceAllString(text, "\n$1")) {
		if line = strings.TrimSpace(line); line != "" {
			clients = append(clients, line)
		}
	}
	return clients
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
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &event)
	}
	if err != nil {
		return fmt.Errorf("the workflow's event: %w", err)
	}
	j.pull, j.base = event.PullRequest.Number, event.PullRequest.Base.SHA
	return nil
}

func (j *Job) repo() (github.Repo, error) {
	repo, _, err := github.ParseSource(j.Repository)
	return repo, err
}
