// Package report writes a report in each output format.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
)

// Options say how to write.
type Options struct {
	Color   bool
	Version string // of compatctl
	// Root is the folder that GitHub takes paths from: the top of the repository. Empty leaves paths as they are.
	Root string
	// FailsOnWarnings makes a warning a failed test, in a format that has tests.
	FailsOnWarnings bool
}

// Writer writes a report in one format.
type Writer func(io.Writer, *result.Report, Options) error

var formats = []struct {
	name  string
	write Writer
}{
	{"text", writeText},
	{"json", func(w io.Writer, r *result.Report, _ Options) error { return JSON(w, r) }},
	{"markdown", writeMarkdown},
	{"github", writeAnnotations},
	{"sarif", writeSARIF},
	{"junit", writeJUnit},
	{"gitlab", writeGitLab},
}

// Formats returns the names that -o takes.
func Formats() []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.name
	}
	return names
}

// For returns the writer of a format.
func For(name string) (Writer, error) {
	for _, format := range formats {
		if format.name == name {
			return format.write, nil
		}
	}
	return nil, fmt.Errorf("unknown output format %q (known: %s)", name, strings.Join(Formats(), ", "))
}

// JSON writes any value indented, and with < and > as they are, since ranges are full of them.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
