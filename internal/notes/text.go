package notes

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/compatctl/compatctl/internal/markdown"
)

// Bounds that keep the section readable, and well within what GitHub takes as a release's body.
const (
	namesShown = 12
	blockBytes = 12_000
	codeRunes  = 160
)

// bullets returns a list, or "" for no items.
func bullets(items []string) string {
	return lines(items, "- %s\n", "- and %d more\n")
}

// lines formats items until the block is full, and then counts the rest.
func lines(items []string, each, rest string) string {
	var b strings.Builder
	for i, item := range items {
		if b.Len() > blockBytes {
			fmt.Fprintf(&b, rest, len(items)-i)
			break
		}
		fmt.Fprintf(&b, each, item)
	}
	return b.String()
}

// table returns a table of cells that are Markdown already, or "" for no rows.
func table(header []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	joined := []string{strings.Join(header, " | "), "---" + strings.Repeat(" | ---", len(header)-1)}
	for _, row := range rows {
		joined = append(joined, strings.Join(row, " | "))
	}
	return lines(joined, "| %s |\n", "| and %d more |\n")
}

func code(text string) string { return markdown.Code(shorten(text)) }

func cell(text string) string { return markdown.Cell(shorten(text)) }

func shorten(text string) string {
	if utf8.RuneCountInString(text) > codeRunes {
		return string([]rune(text)[:codeRunes]) + "…"
	}
	return text
}

// series returns "a, b and c", each through quote, and counts those past the most.
func series(names []string, most int, quote func(string) string) string {
	if len(names) == most+1 {
		most++ // shorter than "1 more"
	}
	var words []string
	for _, name := range names[:min(len(names), most)] {
		words = append(words, quote(name))
	}
	if len(names) > most {
		words = append(words, fmt.Sprintf("%d more", len(names)-most))
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

func codes(names []string) string { return series(names, namesShown, code) }

// verbatim is the quote for what is Markdown already.
func verbatim(text string) string { return text }

// byNumber picks the word for one thing or for several.
func byNumber(n int, one, several string) string {
	if n == 1 {
		return one
	}
	return several
}

// distinct returns each text once, in order, leaving out the empty one.
func distinct[T any](items []T, text func(T) string) []string {
	var texts []string
	seen := map[string]bool{"": true}
	for _, item := range items {
		if t := text(item); !seen[t] {
			seen[t], texts = true, append(texts, t)
		}
	}
	return texts
}
