package intent

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/text/suggest"
)

// Names that are longer, or that have more near-identical siblings, were generated and hold no typos.
const (
	longestName   = 128
	largestFamily = 64
)

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
func isDigit(r rune) bool  { return '0' <= r && r <= '9' }

// isTypo reports whether two words in upper case differ by one keystroke, and in a way that is seldom meant.
// The first word of a name is often a short code for a product, as in CAPA and CAPI.
func isTypo(a, b string, isFirst bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	shortest := 4
	if isFirst {
		shortest = 5
	}
	switch {
	case len(b)-len(a) > 1, len(a) < 3, isPlural(b, a), suggest.Distance(a, b) != 1, withoutLetters(a) != withoutLetters(b):
		return false
	case len(a) == len(b) && slices.Equal(slices.Sorted(strings.SplitSeq(a, "")), slices.Sorted(strings.SplitSeq(b, ""))):
		return len(a) > 3 || !isFirst && a[0] == b[0] // neighbours are swapped
	}
	return a[0] == b[0] && len(b) >= shortest
}

func isPlural(word, of string) bool { return word == of+"S" && !strings.HasSuffix(of, "S") }

func withoutLetters(word string) string {
	return strings.Map(func(r rune) rune {
		if isLetter(r) {
			return -1
		}
		return r
	}, word)
}

// typoPairs returns the pairs of names that differ by a typo in one word, or by one underscore.
// Only names that agree in all else are compared, which keeps the work linear.
func typoPairs(names []string) [][2]string {
	type family struct{ before, after string }
	families, joined := map[family][]string{}, map[string]string{}
	var order []family
	var pairs [][2]string
	for _, name := range names {
		if len(name) > longestName {
			continue
		}
		letters := strings.ReplaceAll(name, "_", "")
		if other, found := joined[letters]; found && suggest.Distance(name, other) == 1 && !strings.ContainsFunc(name, isDigit) {
			pairs = append(pairs, [2]string{other, name})
		}
		joined[letters] = name
		start := 0
		for word := range strings.SplitSeq(name, "_") {
			f := family{name[:start], name[start+len(word):]}
			families[f] = append(families[f], word)
			if len(families[f]) == 2 {
				order = append(order, f)
			}
			start += len(word) + 1
		}
	}
	for _, f := range order {
		words := families[f]
		for i := 0; i < len(words) && len(words) <= largestFamily; i++ {
			for _, other := range words[:i] {
				if isTypo(words[i], other, f.before == "") && !strings.EqualFold(words[i], other) {
					pairs = append(pairs, [2]string{f.before + other + f.after, f.before + words[i] + f.after})
				}
			}
		}
	}
	return pairs
}

// spellingBy compares the last words of a name with a key, whatever their case and separators.
// If they match, fits is true. If they would match with one word corrected, meant is the corrected name.
func spellingBy(key, name string) (meant string, fits bool) {
	key = strings.ToUpper(strings.ReplaceAll(strings.ReplaceAll(key, "-", ""), "_", ""))
	if key == "" || len(name) > longestName {
		return "", false
	}
	if strings.HasSuffix(strings.ToUpper(strings.ReplaceAll(name, "_", "")), key) {
		// The key "id" says nothing about the words before it.
		return "", len(key) >= len(name)/2
	}
	words := strings.Split(name, "_")
	for mistyped := len(words) - 1; mistyped >= 0; mistyped-- {
		for first := mistyped; first >= 0; first-- {
			right, found := strings.CutPrefix(key, strings.Join(words[first:mistyped], ""))
			if found && isTypo(words[mistyped], right, mistyped == 0) && !isShortForm(words[mistyped], right) {
				return strings.Join(slices.Replace(words, mistyped, mistyped+1, right), "_"), false
			}
		}
		var found bool
		key, found = strings.CutSuffix(key, words[mistyped])
		if !found {
			break
		}
	}
	return "", false
}

// isShortForm reports whether one of a word and its key abbreviates the other, as CRT does CERT,
// or is another form of it, as ENABLE is of ENABLED.
func isShortForm(word, ofKey string) bool {
	abbreviates := func(short, long string) bool {
		return len(short) < len(long) && !strings.ContainsAny(short[1:], "AEIOU")
	}
	return abbreviates(word, ofKey) || abbreviates(ofKey, word) ||
		ofKey == word+"D" && strings.HasSuffix(word, "E") || word == ofKey+"D" && strings.HasSuffix(ofKey, "ABLE")
}
