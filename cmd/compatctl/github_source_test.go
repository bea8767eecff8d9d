package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/compatctl/compatctl/internal/testutil/githubtest"
)

func TestGitHubSource(t *testing.T) {
	runScripts(t, "github-source", map[string]scriptCommand{"github": githubtest.Command, "pack": packAsset})
}

// packAsset is the script command "pack FOLDER ARCHIVE", which packs what is in the folder.
func packAsset(ts *testscript.TestScript, _ bool, args []string) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	ts.Check(errors.Join(archive.AddFS(os.DirFS(ts.MkAbs(args[0]))), archive.Close(), zipper.Close()))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), packed.Bytes(), 0o644))
}
