package scaffold

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
)

// Text returns the policy file, for the current folder. What was not found stands in it as a comment.
func (p *Project) Text() string {
	var b strings.Builder
	b.WriteString("# What this project promises. compatctl finds this file from here and from any folder below.\nversion: 1\n")
	b.WriteString("\n# Where the build leaves the release files, so that `compatctl gate --release VERSION` needs no path.\n")
	b.WriteString(sourceLine("artifacts", p.Artifacts, "out"))
	b.WriteString("\n# Where the earlier releases are: on GitHub, or in a folder of version folders. The gate compares with them.\n")
	b.WriteString(sourceLine("repository", p.Repository, "github:OWNER/REPO"))
	b.WriteString("\n# The client versions that must work. For each client, the first entry that covers the release counts.\n")
	b.WriteString("# Keep ranges in quotes. 1.10 is one version, and 1.10.x its series.\n")
	b.WriteString(p.supports())
	b.WriteString(`
# Releases that nobody should install. Once the record is published, ` + "`compatctl check`" + ` refuses them.
# withdrawn:
#   - {release: v0.0.1, reason: The controller does not start.}

# Findings that you accept for now. Each needs a reason; file and until (a release or a date) are optional.
# waivers:
`)
	b.WriteString(p.waivers())
	b.WriteString(`
# More versions or capabilities for a built-in client, or a tool of your own that expands ${...}.
# clients:
#   ourctl:
#     versionCommand: [ourctl, version]
#     releases: ["1.0.0..1.0.4", "1.1.0"]
#     capabilities:
#       subst.defaults: {versions: ">=1.1.0"}
`)
	return b.String()
}

func sourceLine(key, source, example string) string {
	if source == "" {
		return fmt.Sprintf("# %s: %s\n", key, example)
	}
	if !sourcename.IsRemote(source) {
		// The file is committed, so a path in it should hold in any clone.
		if here, err := os.Getwd(); err == nil && filepath.IsAbs(source) {
			if relative, err := filepath.Rel(here, source); err == nil && filepath.IsLocal(relative) {
				source = relative
			}
		}
		source = filepath.ToSlash(filepath.Clean(source))
	}
	return fmt.Sprintf("%s: %q\n", key, source)
}

// supports promises what can take the files today. A server's range stays a comment:
// that its API takes the objects does not show that the controller runs on it.
func (p *Project) supports() string {
	var promised, offered []string
	if p.Report != nil {
		for _, c := range p.Report.Clients {
			line := fmt.Sprintf("%s: %q", c.Name, c.Compatible)
			switch client, err := matrix.Builtin().Client(c.Name); {
			case err != nil || c.Minimum == "":
			case client.IsServer():
				offered = append(offered, "      # "+line+"  # its API takes the objects; narrow this to what you test\n")
			default:
				promised = append(promised, "      "+line+"  # what can take the files today\n")
			}
		}
	}
	series := "*"
	if !p.Release.IsZero() {
		series = fmt.Sprintf("%d.%d.x", p.Release.Major(), p.Release.Minor())
	}
	entry := fmt.Sprintf("supports:\n  - releases: %q\n    clients:\n", series)
	if len(promised) > 0 {
		return entry + strings.Join(slices.Concat(promised, offered), "")
	}
	if len(offered) == 0 {
		offered = []string{"      NAME: \"RANGE\"\n"}
	}
	entry += strings.ReplaceAll(strings.Join(offered, ""), "      # ", "      ")
	return "# " + strings.ReplaceAll(strings.TrimSuffix(entry, "\n"), "\n", "\n# ") + "\n"
}

// waivers offers one for each rule that fails the files, and leaves it to a person to switch it on.
func (p *Project) waivers() string {
	var lines []string
	if p.Report != nil {
		for _, f := range p.Report.Findings {
			line := fmt.Sprintf("#   - {rule: %s, file: %q, reason: Say why.}\n", f.Rule, filepath.Base(f.File))
			if f.Severity == result.Error && len(lines) < 20 && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	if len(lines) == 0 {
		return "#   - {rule: subst-default, file: \"cluster-template*.yaml\", reason: Announced in the notes., until: v9.0.0}\n"
	}
	return strings.Join(lines, "")
}
