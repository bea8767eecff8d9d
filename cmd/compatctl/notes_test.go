package main

import (
	"testing"

	"github.com/compatctl/compatctl/internal/testutil/githubtest"
)

func TestNotes(t *testing.T) {
	runScripts(t, "notes", map[string]scriptCommand{"github": githubtest.Command})
}
