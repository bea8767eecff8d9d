package main

import (
	"testing"

	"github.com/compatctl/compatctl/internal/githubtest"
)

func TestGitHubSource(t *testing.T) {
	runScripts(t, "github-source", map[string]scriptCommand{"github": githubtest.Command})
}
