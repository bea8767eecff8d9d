// Package phrase puts names and counts into the words of a message.
package phrase

import (
	"fmt"
	"strings"
)

// List returns "a, b, c", or "a, b and 7 more" if there are more than the most.
func List(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// Series is List for the middle of a sentence: "a, b and c", with each item through show.
func Series[T any](items []T, most int, show func(T) string) string {
	if len(items) == most+1 {
		most++ // shorter than "1 more"
	}
	var words []string
	for _, item := range items[:min(len(items), most)] {
		words = append(words, show(item))
	}
	if len(items) > most {
		words = append(words, fmt.Sprintf("%d more", len(items)-most))
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// ByNumber picks the word for one thing or for several.
func ByNumber(n int, one, several string) string {
	if n == 1 {
		return one
	}
	return several
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string { return fmt.Sprintf("%d %s", n, ByNumber(n, noun, noun+"s")) }

// Opening returns text for the start of a sentence. It changes only "the", since a name or a version keeps its case.
func Opening(text string) string {
	if rest, found := strings.CutPrefix(text, "the "); found {
		return "The " + rest
	}
	return text
}

// Shorten cuts text after the most characters, and marks the cut.
func Shorten(text string, most int) string {
	for offset := range text {
		if most--; most < 0 {
			return text[:offset] + "…"
		}
	}
	return text
}
