package subst

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// reference is a ${ NAME } with optional padding.
type reference struct {
	start, end int
	name       string
}

// references finds each reference whose name consists of bytes that inName accepts.
func references(text string, inName func(byte) bool) []reference {
	var found []reference
	for at := 0; ; {
		i := strings.Index(text[at:], "${")
		if i < 0 {
			return found
		}
		start := at + i
		nameStart := skip(text, start+2, isSpace)
		nameEnd := skip(text, nameStart, inName)
		end := skip(text, nameEnd, isSpace)
		at = start + 2
		if nameEnd > nameStart && end < len(text) && text[end] == '}' {
			at = end + 1
			found = append(found, reference{start, at, text[nameStart:nameEnd]})
		}
	}
}

func skip(text string, at int, accept func(byte) bool) int {
	for at < len(text) && accept(text[at]) {
		at++
	}
	return at
}

func isSpace(c byte) bool { return strings.IndexByte(" \t\n\f\r", c) >= 0 }

func inPlainName(c byte) bool { return 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' }

func (d Dialect) inName(c byte) bool { return inPlainName(c) || d.DollarInNames && c == '$' }

// IsPlainName reports whether the dialects without operators expand ${name}.
func IsPlainName(name string) bool { return skip(name, 0, inPlainName) == len(name) }

func (t *Template) parsePlain(source string) {
	t.text = srcmap.Verbatim(source)
	at := 0
	for _, r := range references(source, t.dialect.inName) {
		t.addText(at, r.start)
		t.addPlaceholder(&Placeholder{Start: r.start, End: r.end, Name: r.name})
		at = r.end
	}
	t.addText(at, len(source))
}

// expandPlain replaces all names in one pass. The client replaces them one after another, in sorted
// order, which gives the same text unless a value completes another reference.
func (t *Template) expandPlain(e *expander) srcmap.Text {
	listed := func(r reference) bool { return t.byName[r.name] != nil }
	text := t.replace(t.text, listed, e)
	if !slices.ContainsFunc(references(text.String, t.dialect.inName), listed) {
		return text
	}
	text = t.text
	for _, name := range slices.Sorted(maps.Keys(t.byName)) {
		text = t.replace(text, func(r reference) bool { return r.name == name }, e)
	}
	return text
}

func (t *Template) replace(text srcmap.Text, wanted func(reference) bool, e *expander) srcmap.Text {
	var b srcmap.Builder
	at := 0
	for _, r := range references(text.String, t.dialect.inName) {
		if !wanted(r) {
			continue
		}
		value, origin := e.values(r.name)
		if !e.allows(int64(len(value))) {
			break
		}
		if !t.dialect.LiteralValues {
			value = asReplacement(value, text.String[r.start:r.end])
		}
		start, end := text.SourceRange(r.start, r.end)
		b.Copy(text, at, r.start)
		b.Write(value, srcmap.Span{SourceStart: start, SourceEnd: end, Origin: origin, Name: r.name})
		at = r.end
	}
	b.Copy(text, at, len(text.String))
	return b.Text()
}

var withoutGroups = regexp.MustCompile("")

// asReplacement expands value as regexp.ReplaceAll does its replacement text: $0 is match, and other groups are empty.
func asReplacement(value, match string) string {
	return string(withoutGroups.ExpandString(nil, value, match, []int{0, len(match)}))
}

// Damages reports whether a dialect without LiteralValues would corrupt value, by reading a $ in it as a group reference.
func Damages(value string) bool { return asReplacement(value, "") != value }
