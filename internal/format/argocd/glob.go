package argocd

import (
	"regexp"
	"strings"
)

// compileGlob returns the matcher for a directory's include or exclude. As Argo CD compiles such a pattern, * and ?
// also match a slash, {a,b} is a choice, and one that is not valid matches nothing.
func compileGlob(pattern string) func(name string) bool {
	var expression strings.Builder
	openBraces, inClass, isEscaped := 0, false, false
	for i, r := range pattern {
		part := regexp.QuoteMeta(string(r))
		switch {
		case isEscaped:
			isEscaped = false
		case r == '\\':
			isEscaped = true
			continue
		case inClass && r == '!' && pattern[i-1] == '[':
			part = "^"
		case inClass && r == ']', !inClass && r == '[':
			inClass = !inClass
			part = string(r)
		case inClass:
		case r == '*':
			part = ".*"
		case r == '?':
			part = "."
		case r == '{':
			openBraces++
			part = "(?:"
		case r == ',' && openBraces > 0:
			part = "|"
		case r == '}' && openBraces > 0:
			openBraces--
			part = ")"
		}
		expression.WriteString(part)
	}
	compiled, err := regexp.Compile("(?s)^" + expression.String() + "$")
	return func(name string) bool { return err == nil && compiled.MatchString(name) }
}
