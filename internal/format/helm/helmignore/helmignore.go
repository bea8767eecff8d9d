// Package helmignore reads .helmignore as Helm does, which is not as git would.
package helmignore

import (
	"path"
	"strings"
)

// Rules says which files of a chart's folder Helm leaves out.
type Rules struct {
	patterns []Pattern
	// Invalid holds the lines that make Helm refuse the chart. They ignore nothing.
	Invalid []Pattern

	folders map[string]*Pattern // what is known about each folder
}

// Pattern is one line.
type Pattern struct {
	Start, End int // in the file; both 0 for Helm's own rule
	Negated    bool

	glob       string
	whole      bool // it is matched against the path, not the last name
	folderOnly bool
}

// Parse reads the text of a .helmignore, which may be empty, and adds Helm's own rule: no dotfile in templates/.
func Parse(text string) *Rules {
	r := &Rules{folders: map[string]*Pattern{}}
	at := 0
	for line := range strings.Lines(text) {
		if written := strings.TrimSpace(line); written != "" && written[0] != '#' {
			r.add(written, at+strings.Index(line, written))
		}
		at += len(line)
	}
	r.patterns = append(r.patterns, Pattern{glob: "templates/.?*", whole: true})
	return r
}

func (r *Rules) add(written string, start int) {
	p := Pattern{Start: start, End: start + len(written)}
	if _, err := path.Match(written, "abc"); err != nil || strings.Contains(written, "**") {
		r.Invalid = append(r.Invalid, p)
		return
	}
	written, p.Negated = strings.CutPrefix(written, "!")
	written, p.folderOnly = strings.CutSuffix(written, "/")
	p.glob, p.whole = strings.TrimPrefix(written, "/"), strings.Contains(written, "/")
	r.patterns = append(r.patterns, p)
}

// Ignores returns the pattern that leaves out a file or one of its folders, or nil.
// The name is relative to the chart, with forward slashes.
func (r *Rules) Ignores(name string) *Pattern {
	for i := range len(name) {
		if name[i] != '/' {
			continue
		}
		p, known := r.folders[name[:i]]
		if !known {
			p = r.first(name[:i], true)
			r.folders[name[:i]] = p
		}
		if p != nil {
			return p
		}
	}
	return r.first(name, false)
}

// first applies Helm's reading of "!": such a line brings nothing back, and ignores all that it does not match.
func (r *Rules) first(name string, isFolder bool) *Pattern {
	for i := range r.patterns {
		p, subject := &r.patterns[i], name
		if !p.whole {
			subject = path.Base(name)
		}
		matches, _ := path.Match(p.glob, subject) // add has refused what is malformed
		if (matches && (isFolder || !p.folderOnly)) != p.Negated {
			return p
		}
	}
	return nil
}
