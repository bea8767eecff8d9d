package ignore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/testutil/gittest"
)

func isIgnored(patterns []Pattern, file string) bool {
	steps := strings.Split(file, "/")
	for i := range steps {
		if ignored, _ := Match(patterns, strings.Join(steps[:i+1], "/"), i < len(steps)-1); ignored {
			return true
		}
	}
	return false
}

func TestPatternsMatchAsGitDoes(t *testing.T) {
	files := map[string]string{"a.yaml": "", "b/a.yaml": "", "b/c/a.yaml": "", "b/c/d.json": "", "c": "", "d/b/e.yaml": "", "#e": ""}
	repo := gittest.New(t)
	repo.Write(files)
	for _, text := range []string{
		"a.yaml", "/a.yaml", "b", "/b", "c/", "b/c", "*.yaml\n!b/*.yaml", "b/**", "**/c", "b/**/a.yaml", "b/*", "b\n!b/a.yaml",
		"[!a].*", "?", "#e", `\#e`, "b/**\n!b/a.yaml", "a.yaml  \r\n", "[",
	} {
		if err := os.WriteFile(filepath.Join(repo.Root, ".git", "patterns"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		kept := strings.Fields(repo.Git("ls-files", "--others", "--exclude-from=.git/patterns"))
		for file := range files {
			if want := !slices.Contains(kept, file); isIgnored(ParseFile(text), file) != want {
				t.Errorf("%q on %s: Git says %v", text, file, want)
			}
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("**/a/**/[b-c]*", "x/a/y/b")
	f.Fuzz(func(t *testing.T, text, name string) {
		pattern, err := Parse(text)
		if err != nil {
			return
		}
		_, asFile := Match([]Pattern{pattern}, name, false)
		if _, asFolder := Match([]Pattern{pattern}, name, true); asFile && !asFolder {
			t.Error("it matches a file, and not a folder of that name")
		}
	})
}
