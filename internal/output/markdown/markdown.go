// Package markdown escapes text from users' files, so that GitHub shows it literally.
package markdown

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Text escapes text for a paragraph, a list item or a table cell, after other text on the same line.
// It can start no emphasis, link, HTML, mention or new line.
func Text(text string) string {
	var b strings.Builder
	for _, r := range oneLine(text) {
		switch {
		case r == '@', r == '#':
			b.WriteString(string(r) + "<!---->") // a backslash does not stop a mention or a reference
		case strings.ContainsRune("\\`*_[]<>|~$&!", r):
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
	return strings.NewReplacer("://", ":<!---->//", "www.", "www<!---->.").Replace(b.String())
}

// Code returns text as a code span.
func Code(text string) string {
	text = oneLine(text)
	if text == "" {
		return ""
	}
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Cell returns text as a code span in a table, where even a span must escape |.
func Cell(text string) string { return strings.ReplaceAll(Code(text), "|", `\|`) }

// Block returns text as a fenced block, with a line end after it.
func Block(text string) string {
	fence := fenceFor(text, 3)
	return fence + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}

// fenceFor returns a run of backticks that is longer than any in text.
func fenceFor(text string, least int) string {
	run := 0
	for _, r := range text {
		run++
		if r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}

// codeInProse matches text in backticks, placeholders, template actions and version ranges.
var codeInProse = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`[^`]+`" + `|\$+\{(?:[^{}]|\{[^{}]*\})*\}|\{\{.*?\}\}|"[<>^~][^"]*"|[<>]=? ?v?\d[\w.+-]*\w(?: [<>]=? ?v?\d[\w.+-]*\w)?`)
})

// Prose is Text for a sentence of a finding, outside a table. What is code in it becomes a code span.
func Prose(sentence string) string {
	var b strings.Builder
	at := 0
	for _, match := range codeInProse().FindAllStringIndex(sentence, -1) {
		code := strings.Trim(sentence[match[0]:match[1]], "\"`")
		// A span would run together with a span or a backtick just before it.
		if code != "" && (match[0] > at || at == 0) && !strings.HasSuffix(sentence[:match[0]], "`") {
			b.WriteString(Text(sentence[at:match[0]]) + Code(code))
			at = match[1]
		}
	}
	return b.String() + Text(sentence[at:])
}
