package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/matrix"
)

const (
	modulePath = "github.com/compatctl/compatctl/"
	moduleRoot = "../../"
)

// goFiles yields the path in the module and the syntax of each Go file below a folder, tests left out.
func goFiles(t *testing.T, folder string) iter.Seq2[string, *ast.File] {
	t.Helper()
	return func(yield func(string, *ast.File) bool) {
		err := fs.WalkDir(os.DirFS(moduleRoot), folder, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), moduleRoot+name, nil, parser.SkipObjectResolution)
			if err == nil && !yield(name, file) {
				return fs.SkipAll
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// formatOf returns the folder below internal/format that a path lies in, or "".
func formatOf(name string) string {
	rest, isFormat := strings.CutPrefix(strings.Trim(strings.TrimPrefix(name, `"`+modulePath), `"`), "internal/format/")
	folder, _, _ := strings.Cut(rest, "/")
	if !isFormat || strings.HasSuffix(folder, ".go") {
		return ""
	}
	return folder
}

// A format imports only those that its row in the architecture's table of formats names.
func TestDocsImportsBetweenFormats(t *testing.T) {
	_, section, _ := strings.Cut(pages(t)[filepath.FromSlash(moduleRoot+"docs/architecture.md")], "\n## Formats\n")
	section, _, _ = strings.Cut(section, "\n## ")
	mayImport := map[string]string{}
	for line := range strings.Lines(section) {
		if cells := strings.Split(strings.Trim(line, "|\n"), "|"); len(cells) > 1 {
			mayImport[strings.Trim(cells[0], " `")] = cells[len(cells)-1]
		}
	}
	for name, file := range goFiles(t, "internal/format") {
		own := formatOf(name)
		allowed, listed := mayImport[own]
		if own != "" && !listed {
			t.Errorf("the table of formats lacks %s", own)
		}
		for _, imported := range file.Imports {
			if other := formatOf(imported.Path.Value); own != "" && other != "" && other != own && !strings.Contains(allowed, "`"+other+"`") {
				t.Errorf("%s imports the format %s, which the architecture page does not allow", name, other)
			}
		}
	}
}

func TestTheCoreNamesNoClient(t *testing.T) {
	for _, folder := range []string{"internal/artifact", "internal/engine"} {
		for name, file := range goFiles(t, folder) {
			for _, imported := range file.Imports {
				if formatOf(imported.Path.Value) != "" || folder == "internal/artifact" && imported.Path.Value == `"os"` {
					t.Errorf("%s imports %s", name, imported.Path.Value)
				}
			}
			for node := range ast.Preorder(file) {
				if literal, is := node.(*ast.BasicLit); is && slices.Contains(matrix.Builtin().Names(), strings.Trim(literal.Value, `"`)) {
					t.Errorf("%s names the client %s", name, literal.Value)
				}
			}
		}
	}
}
