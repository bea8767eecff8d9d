// Package ignore matches paths against patterns in the syntax of .gitignore.
package ignore

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Pattern is one line of a .gitignore.
type Pattern struct {
	steps       []string // one for each folder level; ** stands for any number of them
	negated     bool
	onlyFolders bool
}

// Parse reads one pattern.
func Parse(text string) (Pattern, error) {
	var p Pattern
	rest, negated := strings.CutPrefix(text, "!")
	p.negated = negated
	rest, p.onlyFolders = strings.CutSuffix(rest, "/")
	if !strings.Contains(rest, "/") {
		p.steps = []string{"**"} // a bare name matches at any depth
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "./"), "/")
	for step := range strings.SplitSeq(strings.ReplaceAll(rest, "[!", "[^"), "/") {
		if _, err := path.Match(step, ""); err != nil || step == "" {
			return Pattern{}, fmt.Errorf("%q is not a pattern such as examples/ or **/*-old.yaml", text)
		}
		p.steps = append(p.steps, step)
	}
	if p.steps[len(p.steps)-1] == "**" { // it matches what is inside a folder, and not the folder
		p.steps = append(p.steps, "*")
	}
	return p, nil
}

// ParseFile reads a .gitignore. As for Git, a line that is no pattern matches nothing.
func ParseFile(text string) []Pattern {
	var patterns []Pattern
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \r\n")
		if p, err := Parse(line); err == nil && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// Match reports whether the last pattern that matches a path leaves it out, and whether any matches.
// name is relative to the patterns' folder, with forward slashes. The folders above it are not looked at.
func Match(patterns []Pattern, name string, isFolder bool) (ignored, matched bool) {
	steps := strings.Split(name, "/")
	for _, p := range slices.Backward(patterns) {
		if (isFolder || !p.onlyFolders) && p.matches(steps) {
			return !p.negated, true
		}
	}
	return false, false
}

// matches keeps the set of positions in the path that the pattern can have reached, so that many ** cost no more than one.
func (p Pattern) matches(names []string) bool {
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for _, step := range p.steps {
		next := make([]bool, len(reached))
		for i := range next {
			switch {
			case step == "**":
				next[i] = reached[i] || i > 0 && next[i-1]
			case i > 0 && reached[i-1]:
				next[i], _ = path.Match(step, names[i-1]) // Parse has checked the step
			}
		}
		reached = next
	}
	return reached[len(names)]
}
