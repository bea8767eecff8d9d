package notes

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/output/markdown"
	"github.com/compatctl/compatctl/internal/text/phrase"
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

func code(text string) string { return markdown.Code(phrase.Shorten(text, codeRunes)) }

func cell(text string) string { return markdown.Cell(phrase.Shorten(text, codeRunes)) }

func codes(names []string) string { return phrase.Series(names, namesShown, code) }

// verbatim is the quoting function for text that is already Markdown.
func verbatim(text string) string { return text }

// distinct returns each text once, in order, leaving out the empty one.
func distinct[T any](items []T, text func(T) string) []string {
	var texts []string
	seen := map[string]bool{"": true}
	for _, item := range items {
		if t := text(item); !seen[t] {
			seen[t] = true
			texts = append(texts, t)
		}
	}
	return texts
}
