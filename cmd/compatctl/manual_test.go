package main

import (
	"errors"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan     = regexp.MustCompile("`([^`\n]+)`")
	link         = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchors = regexp.MustCompile(`[^\w -]`)
)

func anchors(text string) []string {
	var found []string
	for _, match := range heading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(text, ""), -1) {
		found = append(found, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return found
}

func TestDocsLinks(t *testing.T) {
	texts := pages(t)
	for page, text := range texts {
		prose := codeSpan.ReplaceAllString(fencedBlock.ReplaceAllString(text, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target := page
			file, anchor, hasAnchor := strings.Cut(match[1], "#")
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil || hasAnchor && !slices.Contains(anchors(texts[target]), anchor) {
				t.Errorf("%s: the link %s leads nowhere", page, match[1])
			}
		}
	}
}

// Every yaml block must parse. One with the key "version" is a project file, and must open as one.
func TestDocsYAML(t *testing.T) {
	projectFiles := 0
	for page, text := range pages(t) {
		for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
			if block[1] != "yaml" {
				continue
			}
			var value any
			err := yamldoc.DecodeTrusted([]byte(block[2]), &value)
			if keys, _ := value.(map[string]any); keys["version"] != nil {
				projectFiles++
				err = openProjectFile(block[2], keys["releases"] != nil)
			}
			if err != nil {
				t.Errorf("%s: %v\n%s", page, err, block[2])
			}
		}
	}
	if projectFiles == 0 {
		t.Error("found no example of a project file")
	}
}

func openProjectFile(text string, isRecord bool) error {
	if isRecord {
		_, err := record.Parse(record.FileName, []byte(text))
		return errors.Join(err, validate("compatibility", text))
	}
	_, err := matrix.ParsePolicy(policyName, []byte(text))
	return errors.Join(err, validate("compatctl", text))
}

func TestDocsNameEveryFlag(t *testing.T) {
	var manual strings.Builder
	for _, text := range pages(t) {
		manual.WriteString(text)
	}
	named := regexp.MustCompile(`--[a-z][a-z-]*`).FindAllString(manual.String(), -1)
	for queue := []*cobra.Command{newRootCommand()}; len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
		queue[0].Flags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && !slices.Contains(named, "--"+flag.Name) {
				t.Errorf("the manual lacks --%s of %s", flag.Name, queue[0].CommandPath())
			}
		})
	}
}

// Each package stands in a row of the architecture's table, and imports none from a higher row.
func TestDocsImportOrder(t *testing.T) {
	rows := map[string]int{}
	_, section, _ := strings.Cut(pages(t)[filepath.FromSlash(moduleRoot+"docs/architecture.md")], "\n## Packages\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for row, line := range strings.Split(section, "\n") {
		if cells := strings.Split(line, "|"); len(cells) > 2 {
			for _, name := range codeSpan.FindAllStringSubmatch(cells[1], -1) {
				rows[strings.TrimPrefix(strings.TrimSuffix(name[1], "/*"), "internal/")] = row
			}
		}
	}
	rowOf := func(folder string) int {
		for folder = strings.TrimPrefix(folder, "internal/"); rows[folder] == 0 && folder != "."; {
			folder = path.Dir(folder)
		}
		return rows[folder]
	}
	err := fs.WalkDir(os.DirFS(moduleRoot), ".", func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); name == "testdata" || name[0] == '.' && folder != "." {
			return fs.SkipDir
		}
		found, _ := build.ImportDir(moduleRoot+folder, 0) // most folders hold no package
		if len(found.GoFiles) > 0 && rowOf(folder) == 0 {
			t.Errorf("the table lacks %s", folder)
		}
		for _, imported := range found.Imports {
			if name, ours := strings.CutPrefix(imported, modulePath); ours && rowOf(name) < rowOf(folder) {
				t.Errorf("%s imports %s, which stands above it", folder, name)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
